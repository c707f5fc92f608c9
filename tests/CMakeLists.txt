include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(racksim_tests ${sources})
unite_by_folder(racksim_tests)
add_dependencies(racksim_tests product)
target_include_directories(racksim_tests PRIVATE .)
target_link_libraries(racksim_tests PRIVATE racksim_report racksim::racksim GTest::gmock
                                            GTest::gtest_main rapidcheck nlohmann_json::nlohmann_json)
# The tests' own code builds several times faster without optimisation.
target_compile_options(racksim_tests PRIVATE -O0)
if(RACKSIM_SANITIZE)
  # Nor is it sanitized. The layers are linked first, so that their checked copies of inline
  # functions are the ones kept.
  get_property(layers GLOBAL PROPERTY racksim_layers)
  list(REMOVE_ITEM layers racksim_serve)
  list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>")
  target_link_options(racksim_tests PRIVATE LINKER:--whole-archive ${layers}
                      LINKER:--no-whole-archive)
endif()
set_source_files_properties(
  support/program.cpp PROPERTIES COMPILE_DEFINITIONS
  "RACKSIM_PROGRAM=\"$<TARGET_FILE:racksim>\";RACKSIM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

# The sanitized run leaves out both labels. `slow` tests take very many replications or processes.
# `plain` ones cap memory, which AddressSanitizer cannot start under, or ship the program.
set(slow
    AutoInterval.* Availability.* Baseline.* BestInterval.* Buying.Each* Buying.Provision*
    Buying.Sensitivity* CalibrateCommand.* Calibration.* ClosedForm.* Completion.* Crews.*
    DecoupledDiloco.* Direction.* Docs/Guide.* Drift.* EffectiveGpus.* Encoding.ALog*
    Encoding.EachCommand* Encoding.Hosts* FaultClasses.* Faults/RareAndCostly.* FileEndings.AFormat*
    Fit.* FitCommand.Reads* FittedModel.* Fitting/Ending.ByAClosedPipe/* Fitting/Ending.ByAFullDisk/*
    ForcedRuns.* Forecast.Follows* Forecast.Holds* Forecast.Is* Forecast.Its* Forecast.Names*
    Forecast.Lets* Forecast.Scores* Forecast.Sees* Forecast.Takes* Forecast.Tells* Forecast.Warns*
    Help.EachCommandHasAnExample* IneffectiveKeys.AreNamedBy* Intervals.* Involvement.* JobCommands.*
    KeyEffects.* KnownAnswers.* LaterFoundCorruption.* LongRunStart.* ManPage.* Mechanisms/*
    MetaSparing.* OddNames.FromALog OddNames.InEveryCsv OddNames.InThe* OnSlurm.* OneJobUnderJobs.*
    Optimize.DoesNot* Optimize.Gives* Outlook.Changes* Outlook.Gives* OutlookCommands.* Percentiles.*
    Pooling.* Presets.* Privacy.* RealLogs.* RecoveryFormulas.* RunCommand.TheReportOfEach*
    RunCommand.TheScenarioInAResult* RunPage.AYearOf* RunPage.Neither* RunPage.OneReplication*
    RunPage.TheChecks* Search.* Shortlist.* SlurmEvents.* SpareParts.Waits* Studies.AKilled*
    Studies.CompareRanksMany* Studies.EachPoint* Studies.PointsOf* Studies.TheBytes* Studies.TheStore*
    StudyPage.* Tenancy.* Today.Repairs* UnfoundCorruption.Leaves* Usage.* ValidationPage.Has*
    WantedPrecision.*)
set(plain WithinAGigabyte.* InputError.ComesWithin200Megabytes InstalledTree.* SharedLibrary.*
    DebianPackage.* Archive.* Configuring.*)
list(JOIN slow : slow)
list(JOIN plain : plain)
set(quick "*-${slow}:${plain}")
set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
gtest_discover_tests(racksim_tests TEST_FILTER "${quick}" ${discovery})
gtest_discover_tests(racksim_tests TEST_FILTER "${slow}" ${discovery} LABELS slow)
gtest_discover_tests(racksim_tests TEST_FILTER "${plain}" ${discovery} LABELS plain)

# Under the sanitizers, starting a process takes longer than most tests, so a whole run shares a few.
if(RACKSIM_SANITIZE)
  foreach(shard RANGE 15)
    add_test(NAME Shard.${shard} COMMAND racksim_tests --gtest_brief=1 "--gtest_filter=${quick}")
    set_tests_properties(Shard.${shard} PROPERTIES LABELS shard TIMEOUT 600
                         ENVIRONMENT "GTEST_TOTAL_SHARDS=16;GTEST_SHARD_INDEX=${shard}")
  endforeach()
endif()

add_test(NAME Python COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/pytest.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME WhatIfPage COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/page_tests.sh" $<TARGET_FILE:racksim>)
set_tests_properties(Python WhatIfPage PROPERTIES LABELS plain COST 100 SKIP_RETURN_CODE 77 TIMEOUT 600)

# A test builds the example against an installed tree. This target only shows it to the lint.
add_executable(spares EXCLUDE_FROM_ALL ../examples/spares.cpp)
set_target_properties(spares PROPERTIES UNITY_BUILD OFF)
target_link_libraries(spares PRIVATE racksim::racksim)
