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
set(slow Direction.AnUnusedBuildingInThePool* Direction.MoreSpares* Encoding.Hosts* Encoding.ALog*
    Faults/RareAndCostly.* ForcedRuns.* Percentiles.* Pooling.* LongRunStart.* Optimize.DoesNot* Optimize.Gives*
    BestInterval.* Mechanisms/* LaterFoundCorruption.* UnfoundCorruption.Leaves*
    MetaSparing.* KnownAnswers.* Fit.* FittedModel.Keeps* FittedModel.Gives* RealLogs.* SlurmEvents.*
    FitCommand.Reads* Baseline.* Intervals.* Presets.*
    Calibration.* CalibrateCommand.* Forecast.Is* Forecast.Holds* Forecast.Its* Outlook.Gives* Today.Repairs*
    Outlook.Changes* Involvement.AnExactFormula* FittedModel.HasAClass*
    EffectiveGpus.* Drift.* WantedPrecision.* ClosedForm.* RecoveryFormulas.* DecoupledDiloco.* Availability.* AutoInterval.*
    FaultClasses.* KeyEffects.* Crews.* Search.* Shortlist.* SpareParts.Waits* Buying.Provision* Buying.Each*
    ValidationPage.Has* Docs/Guide.* RunPage.AYearOf*
    OddNames.FromALog Fitting/Ending.ByAFullDisk/* Fitting/Ending.ByAClosedPipe/*
    Tenancy.* OnSlurm.* StudyPage.* RunPage.Neither* OddNames.InThe* Privacy.* OutlookCommands.*
    JobCommands.* IneffectiveKeys.AreNamedBy* Studies.TheBytes* Studies.CompareRanksMany*
    Studies.AKilled* Studies.TheStore* Studies.EachPoint*
    Help.EachCommandHasAnExample* RunCommand.TheReportOfEach* OneJobUnderJobs.*BuiltIn*)
set(plain WithinAGigabyte.* InputError.ComesWithin200Megabytes InstalledTree.* SharedLibrary.*
    DebianPackage.* Archive.* Configuring.*)
list(JOIN slow : slow)
list(JOIN plain : plain)
set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
gtest_discover_tests(racksim_tests TEST_FILTER "*-${slow}:${plain}" ${discovery})
gtest_discover_tests(racksim_tests TEST_FILTER "${slow}" ${discovery} LABELS slow)
gtest_discover_tests(racksim_tests TEST_FILTER "${plain}" ${discovery} LABELS plain)

add_test(NAME Python COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/pytest.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME WhatIfPage COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/page_tests.sh" $<TARGET_FILE:racksim>)
set_tests_properties(Python WhatIfPage PROPERTIES LABELS plain COST 100 SKIP_RETURN_CODE 77 TIMEOUT 600)

# A test builds the example against an installed tree. This target only shows it to the lint.
add_executable(spares EXCLUDE_FROM_ALL ../examples/spares.cpp)
set_target_properties(spares PROPERTIES UNITY_BUILD OFF)
target_link_libraries(spares PRIVATE racksim::racksim)
