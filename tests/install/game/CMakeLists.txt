cmake_minimum_required(VERSION 3.16...3.25)
# Most engines enable only C++.
project(game LANGUAGES CXX)

if(WEFT_URL)
  include(FetchContent)
  FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(weft)
else()
  find_package(weft ${WEFT_VERSION} REQUIRED)
endif()

set_source_files_properties(game.c PROPERTIES LANGUAGE CXX)
add_executable(game game.c)
target_link_libraries(game PRIVATE weft::weft)
