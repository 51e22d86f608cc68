// Records an event of the last GPU in a stream of the first. It declares what
// it needs of CUDA itself, so that it builds where there is no toolkit.

#include <dlfcn.h>

template <typename... Ts> static int call(const char *Name, Ts... Arguments) {
  static void *const Runtime = dlopen("libcudart.so.13", RTLD_NOW);
  return reinterpret_cast<int (*)(Ts...)>(dlsym(Runtime, Name))(Arguments...);
}

int main() {
  int Count = 0;
  void *Stream = nullptr, *Event = nullptr;
  call("cudaGetDeviceCount", &Count);
  call("cudaStreamCreate", &Stream);
  call("cudaSetDevice", Count - 1);
  call("cudaEventCreate", &Event);
  call("cudaEventRecord", Event, Stream);
  // As a sample does whose kernel has computed nothing.
  return 1;
}
