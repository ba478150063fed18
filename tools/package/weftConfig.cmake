# Gives weft::static, weft::shared and weft::weft, which is the shared library if BUILD_SHARED_LIBS is on.
include("${CMAKE_CURRENT_LIST_DIR}/weftTargets.cmake")

if(NOT TARGET weft::weft)
  add_library(weft::weft INTERFACE IMPORTED)
  if(BUILD_SHARED_LIBS AND TARGET weft::shared)
    set_target_properties(weft::weft PROPERTIES INTERFACE_LINK_LIBRARIES weft::shared)
  else()
    set_target_properties(weft::weft PROPERTIES INTERFACE_LINK_LIBRARIES weft::static)
  endif()
endif()
