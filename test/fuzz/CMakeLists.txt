add_library(everyflag_fuzz OBJECT Entry.cpp Parsers.cpp)
target_link_libraries(everyflag_fuzz PUBLIC everyflag_index)

if(EVERYFLAG_SANITIZE MATCHES fuzzer)
  add_executable(fuzz-parsers ../unit/Fixture.cpp)
  target_link_libraries(fuzz-parsers PRIVATE everyflag_fuzz -fsanitize=fuzzer)
endif()
