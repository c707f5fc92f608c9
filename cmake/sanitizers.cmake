# Sets `sanitizer_options`, for the folders whose code is checked. Any finding ends the process.
set(sanitizers address,undefined,float-cast-overflow)
if(RACKSIM_FUZZ)
  set(sanitizer_options -O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers})
elseif(RACKSIM_SANITIZE)
  # UBSan's checks of each pointer take a quarter of the build, and find little that ASan does not.
  set(sanitizer_options -Og -g1 -fsanitize=${sanitizers} -D_GLIBCXX_ASSERTIONS
                        -fno-sanitize=null,alignment,object-size,pointer-overflow)
  # Or each start of a program relocates 20 MB of the sanitizers' tables.
  add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)
else()
  return()
endif()
list(APPEND sanitizer_options -fno-sanitize-recover=all)
add_link_options(-fsanitize=${sanitizers})
