# From `racksim calibrate`. A match with the run that it was calibrated on is no validation.
version: 1
extends: llama3-16k
duration: 10d
replications: 20
faults:
  mtbi: 51401.8 gpu-h
  classes:
    gpu:
      repair: {mean: 1.85d}
    hbm:
      repair: {mean: 1.85d}
job:
  checkpoint: {stall: 10.1s}
  recovery: {detect: 13.9s, restart: 10.4min}
uncertain:
  faults.mtbi:
    group: calibrated
    values: [0.9745x, 0.9828x, 1x, 0.9427x, 0.9424x, 0.9816x, 1.032x, 0.9704x, 0.9835x, 1.007x, 0.9365x, 0.9951x, 1.016x, 0.9633x, 1.015x, 0.9484x, 0.964x, 0.928x, 0.9801x, 1.068x, 0.9942x, 1.11x, 0.9818x, 0.9012x, 1.021x, 1.014x, 1.047x, 0.9175x, 0.9435x, 1.025x, 0.9593x, 1.037x, 0.9901x, 0.9783x, 0.9646x, 0.9326x, 1.036x, 0.981x, 0.8913x, 0.9807x, 1.001x, 0.9232x, 0.9999x, 0.8663x, 0.9069x, 0.9284x, 0.9624x, 1.001x, 1.051x, 1.048x, 0.9914x, 0.968x, 1.039x, 0.8735x, 1.022x, 1.042x, 0.9873x, 0.9513x, 0.9314x, 1.05x]
  faults.classes.gpu.repair.mean:
    group: calibrated
    values: [2.65d, 1.83d, 1.85d, 2.83d, 2.37d, 1.63d, 2.35d, 4.13d, 3.32d, 3.37d, 4.51d, 2.75d, 4.38d, 1.61d, 2.07d, 3.97d, 3.04d, 1.81d, 2.51d, 1.49d, 1.6d, 1.88d, 3.19d, 2.21d, 1.58d, 2.94d, 1.5d, 2.67d, 2.39d, 2.02d, 2.18d, 2.17d, 4.83d, 5.69d, 2.26d, 2.71d, 6.43d, 2.26d, 3.12d, 1.18d, 3.19d, 4.12d, 3.28d, 2.94d, 1.26d, 1.41d, 1.76d, 1.08d, 1.9d, 1.62d, 1.01d, 2.28d, 3.77d, 3.76d, 4.09d, 4.56d, 3.12d, 1.87d, 2.08d, 2.36d]
  faults.classes.hbm.repair.mean:
    group: calibrated
    values: [2.65d, 1.83d, 1.85d, 2.83d, 2.37d, 1.63d, 2.35d, 4.13d, 3.32d, 3.37d, 4.51d, 2.75d, 4.38d, 1.61d, 2.07d, 3.97d, 3.04d, 1.81d, 2.51d, 1.49d, 1.6d, 1.88d, 3.19d, 2.21d, 1.58d, 2.94d, 1.5d, 2.67d, 2.39d, 2.02d, 2.18d, 2.17d, 4.83d, 5.69d, 2.26d, 2.71d, 6.43d, 2.26d, 3.12d, 1.18d, 3.19d, 4.12d, 3.28d, 2.94d, 1.26d, 1.41d, 1.76d, 1.08d, 1.9d, 1.62d, 1.01d, 2.28d, 3.77d, 3.76d, 4.09d, 4.56d, 3.12d, 1.87d, 2.08d, 2.36d]
  job.checkpoint.stall:
    group: calibrated
    values: [7.36s, 445.1ms, 10.1s, 7.55s, 8.31s, 5.53s, 12.5s, 9.34s, 3.58s, 8.37s, 7.09s, 2.48s, 12.6s, 11.7s, 7.32s, 6.63s, 7.28s, 12.4s, 11.4s, 1.84s, 9.23s, 7.1s, 7.09s, 4.07s, 10.1s, 10.3s, 9.7s, 2.31s, 12.6s, 157.6ms, 10.5s, 12.6s, 8.72s, 3.12s, 11.3s, 3.12s, 8.28s, 12.2s, 8.48s, 7.47s, 10.2s, 12.3s, 7.31s, 4.45s, 9.81s, 5.46s, 10.7s, 6.05s, 6.7s, 6.53s, 11.5s, 8.21s, 11.6s, 3.89s, 11.6s, 8.95s, 975.3ms, 4.51s, 11.3s, 5.16s]
  job.recovery.detect:
    group: calibrated
    values: [3.87min, 30.1s, 13.9s, 1.01min, 4min, 1.31min, 5.95min, 1.46min, 2.61min, 7.56min, 14.5s, 1.86min, 3.22min, 5.06min, 10.3min, 17.5s, 14.3s, 48.9s, 10.3s, 6.73min, 1.07min, 51.5s, 26s, 9.62min, 52.6s, 49.4s, 4.08s, 1.24min, 2.98s, 3.06min, 1.06min, 7.47s, 53s, 28s, 11.5s, 4.72min, 9.62min, 22.9s, 6.4min, 1.4min, 2.84min, 2.14min, 30.5s, 3.59min, 1.66min, 5.91s, 3.52s, 21.2s, 5.31min, 3.29min, 7.72s, 1.5min, 7.15s, 44.6s, 3.99min, 33.3s, 25.2s, 9.27min, 1.78min, 1.43min]
  job.recovery.restart:
    group: calibrated
    values: [5.2min, 14.4min, 10.4min, 10min, 5.53min, 14.5min, 4.27min, 7.12min, 10min, 2.69min, 12.3min, 9.86min, 6.26min, 1.71min, 4.04min, 13.7min, 10.6min, 8.35min, 6.95min, 6.96min, 9.28min, 17.1min, 11.9min, 3.77min, 11.2min, 11.5min, 12.8min, 11min, 9.04min, 7.81min, 5.7min, 14.9min, 9.27min, 13.5min, 8.09min, 3.92min, 4.16min, 13.7min, 4.38min, 9.09min, 8.39min, 4.24min, 8.55min, 3.52min, 7.95min, 11.3min, 11.1min, 12.7min, 12min, 9.91min, 16.2min, 9.22min, 11min, 10.1min, 3.62min, 12.2min, 12.4min, 5.31min, 9.21min, 8.76min]
sources:
  faults.mtbi: Calibrated.
  faults.classes.gpu.repair.mean: Calibrated.
  faults.classes.hbm.repair.mean: Calibrated.
  job.checkpoint.stall: Calibrated.
  job.recovery.detect: Calibrated.
  job.recovery.restart: Calibrated.
  uncertain: Calibrated on goodput=90%.
