target_sources(everyflag PRIVATE
  Buffers.cpp
  Diagnostics.cpp
  Queries.cpp
  Server.cpp)
if(EVERYFLAG_STATIC)
  target_link_libraries(everyflag PRIVATE LLVMSupportLSP)
endif()
