# A game's project, as the tests build it outside the checkout: with an installed kiln, or with FetchContent.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

if(DEFINED KILN_SOURCES)
    include(FetchContent)
    FetchContent_Declare(kiln SOURCE_DIR ${KILN_SOURCES})
    set(KILN_BUILD_PIPELINE OFF)
    set(KILN_BUILD_RENDER OFF)
    FetchContent_MakeAvailable(kiln)
else()
    find_package(kiln 0.1 REQUIRED)
endif()

kiln_add_assets(assets SOURCE "the art" PACK game.kpack OPTIONS --strict --compress)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE kiln::runtime)
add_executable(walker walker.cpp)
target_link_libraries(walker PRIVATE kiln::world)
add_dependencies(game assets)

if(DRAWS)
    find_package(kiln REQUIRED COMPONENTS render)
    add_executable(painter painter.cpp)
    target_link_libraries(painter PRIVATE kiln::render kiln::imgui)
endif()
