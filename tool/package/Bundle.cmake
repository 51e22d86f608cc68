# What a build in a conda environment takes along, so that a machine needs only glibc and libgcc.

# CaDiCaL comes only as a shared library, which needs a newer libstdc++ than RHEL 8 has. They have a
# folder of their own, where the simulator does not bring them into other programs.
set(private ${EVERYFLAG_LIBRARY_FOLDER}/private)
# A search path that CMake is to rewrite would end in the working folder, which is a project's.
set_target_properties(everyflag PROPERTIES
  INSTALL_RPATH $ORIGIN/../${private} BUILD_WITH_INSTALL_RPATH ON)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${private})
file(GLOB libraries ${EVERYFLAG_CONDA}/lib/libcadical.so.? ${EVERYFLAG_CONDA}/lib/libstdc++.so.?)
foreach(library ${libraries})
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} file)
  execute_process(COMMAND ${CMAKE_STRIP} -o ${PROJECT_BINARY_DIR}/${private}/${name} ${file}
    COMMAND_ERROR_IS_FATAL ANY)
  install(FILES ${PROJECT_BINARY_DIR}/${private}/${name} DESTINATION ${private})
endforeach()

# The standard headers, for a machine with no compiler. Those of the target's own folder go beside
# the others, so that there is one folder to search for each language.
set(headers ${EVERYFLAG_LIBRARY_FOLDER}/headers)
find_path(CXX_HEADERS charconv PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH
  REQUIRED)
file(GLOB target_folder ${CXX_HEADERS}/*-linux-gnu)
install(DIRECTORY ${CXX_HEADERS}/ DESTINATION ${headers}/c++ PATTERN *-linux-gnu EXCLUDE)
install(DIRECTORY ${target_folder}/ DESTINATION ${headers}/c++)
# Some of netfilter's headers differ only in case, which not every file system can hold.
install(DIRECTORY ${conda_sysroot}/usr/include/ DESTINATION ${headers}/c PATTERN netfilter* EXCLUDE)

# The terms of all that is linked in or taken along, from conda's copies of the packages.
foreach(package cadical clangdev cli11 kernel-headers_linux libpython-static libstdcxx llvmdev
    sysroot_linux tomlplusplus zlib zstd-static)
  file(GLOB records ${EVERYFLAG_CONDA}/conda-meta/${package}-*.json)
  list(GET records 0 record)
  file(READ ${record} text)
  string(JSON unpacked GET "${text}" extracted_package_dir)
  string(JSON license GET "${text}" license)
  string(JSON version GET "${text}" version)
  string(APPEND contents "${package} ${version}: ${license}\n")
  install(DIRECTORY ${unpacked}/info/licenses/
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses/${package} OPTIONAL)
endforeach()
file(CONFIGURE OUTPUT CONTENTS CONTENT "${contents}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/CONTENTS DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses)
install(DIRECTORY ${EVERYFLAG_CONDA}/share/licenses/libstdc++/
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses/libstdcxx)
install(FILES /usr/share/common-licenses/GPL-3
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses/libstdcxx OPTIONAL)
