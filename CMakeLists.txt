# Builds and installs the library alone; the tests, examples and benchmarks need Meson. See docs/embedding.md.
cmake_minimum_required(VERSION 3.16...3.25)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/weft/base.h src/sources.txt)
file(STRINGS include/weft/base.h weft_version REGEX "^#define WEFT_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM weft_version REPLACE "[^0-9]" "")
list(JOIN weft_version . weft_version)

project(weft VERSION ${weft_version} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" weft_is_top_level)
option(WEFT_THREADS "Run systems on several threads (OFF defines WEFT_NO_THREADS)" ON)
option(WEFT_FILES "Read and write files by path (OFF defines WEFT_NO_FILES)" ON)
option(WEFT_LOADER "Load plugins from shared libraries (OFF defines WEFT_NO_LOADER)" ON)
option(WEFT_INSTALL "Install both libraries, the headers and the package files" ${weft_is_top_level})

get_property(weft_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(weft_is_top_level AND NOT weft_multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

file(STRINGS src/sources.txt weft_sources)
list(TRANSFORM weft_sources PREPEND src/)

# A host's unity build may join the rest, but these choose what the system's headers declare.
set(weft_system_sources ${weft_sources})
list(FILTER weft_system_sources INCLUDE REGEX "^src/base/")
set_source_files_properties(${weft_system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(weft_definitions "")
foreach(feature THREADS FILES LOADER)
  if(NOT WEFT_${feature})
    list(APPEND weft_definitions WEFT_NO_${feature})
  endif()
endforeach()

# Plain flags, so that the installed package has no other to find.
set(weft_system_libraries "")
if(WEFT_THREADS AND NOT WIN32)
  find_package(Threads REQUIRED)
  list(APPEND weft_system_libraries ${CMAKE_THREAD_LIBS_INIT})
endif()
if(WEFT_LOADER AND CMAKE_DL_LIBS STREQUAL "dl")
  list(APPEND weft_system_libraries -ldl)
endif()

include(GNUInstallDirs)

function(weft_add_library kind)
  string(TOUPPER ${kind} type)
  set(target weft_${kind})
  add_library(${target} ${type} ${ARGN})
  add_library(weft::${kind} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME weft EXPORT_NAME ${kind}
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  target_compile_definitions(${target} PUBLIC ${weft_definitions})
  target_compile_options(${target}
    PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>
    INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor>)
  target_link_libraries(${target} PRIVATE ${weft_system_libraries})
  # A host builds only the one that it links.
  if(NOT weft_is_top_level AND NOT WEFT_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  set(weft_targets ${weft_targets} ${target} PARENT_SCOPE)
endfunction()

set(weft_targets "")
weft_add_library(static ${weft_sources})
if(MSVC)
  # The DLL's import library is weft.lib.
  set_target_properties(weft_static PROPERTIES OUTPUT_NAME weft_static)
endif()

get_property(weft_can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(weft_can_share)
  # Windows needs the sources compiled again to mark what a DLL exports, and Xcode links no target without a source.
  if(WIN32 OR XCODE)
    weft_add_library(shared ${weft_sources})
  else()
    weft_add_library(shared $<TARGET_OBJECTS:weft_static>)
  endif()
  target_compile_definitions(weft_shared PRIVATE WEFT_BUILD_SHARED)
  set_target_properties(weft_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()

if(BUILD_SHARED_LIBS AND weft_can_share)
  add_library(weft::weft ALIAS weft_shared)
else()
  add_library(weft::weft ALIAS weft_static)
endif()

if(WEFT_INSTALL)
  set(weft_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
  install(TARGETS ${weft_targets} EXPORT weft)
  install(DIRECTORY include/weft TYPE INCLUDE)
  install(EXPORT weft NAMESPACE weft:: FILE weftTargets.cmake DESTINATION ${weft_package_dir})

  set(pointer_size ${CMAKE_SIZEOF_VOID_P})
  configure_file(tools/package/weftConfigVersion.cmake.in weftConfigVersion.cmake @ONLY)
  install(FILES tools/package/weftConfig.cmake ${PROJECT_BINARY_DIR}/weftConfigVersion.cmake
    DESTINATION ${weft_package_dir})

  file(RELATIVE_PATH weft_pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(TRANSFORM weft_definitions PREPEND -D OUTPUT_VARIABLE weft_pc_flags)
  list(JOIN weft_pc_flags " " weft_pc_flags)
  list(JOIN weft_system_libraries " " weft_pc_libraries)
  configure_file(tools/package/weft.pc.in weft.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
