# A pre-training run on Meta's Prometheus. "Reported" figures are Meta's own. Meta gave no recovery
# times, replica size or checkpoint figures, so those are assumed from other published work, and
# none was tuned to reach its goodput.
version: 1
name: prometheus-32k
description: 32,768 GPUs on Clemente, with replica recovery
duration: 90d
seed: 1
replications: 100

cluster:
  platform: clemente
  pod_domains: 4              # Assumed.
  spares:
    gpus_per_domain: 8        # Reported: a job uses 64 of 72 GPUs.
    domains: 2%               # Reported: about 2% more domains stand by.
    pool: building            # Assumed: a spare domain serves only its own building.
  storage:
    bandwidth: 2TB/s          # Assumed, as for Llama 3.

faults:
  preset: muse-wonder         # Calibrated to the reported 47,000 GPU-hours.

job:
  gpus: 32768
  step: 10s                   # Assumed.
  reference_platform: clemente  # On another platform the step is scaled by its speed.
  checkpoint:
    interval: 10min           # Assumed.
    stall: 2s                 # Assumed: the copy to host memory. The upload runs beside training.
    size: 14TB                # Assumed: a trillion parameters at 14 bytes, with optimiser state.
  recovery:
    detect: 1min              # Assumed, as in Sparing Strategies. The preset scales it by cause.
    restart: 6min             # Assumed, as in Sparing Strategies. Reading 14 TB comes on top.
    replica:                  # Reported: a fault within one replica drops only that replica.
      gpus: 2048              # Assumed: 16 replicas.
      stall: 2min             # Assumed: with detection, the 3 min of FT-HSDP.
      rejoin: 7min            # Assumed, as in FT-HSDP.
      min: 50%                # Assumed. With fewer live replicas the job restarts.

uncertain:                    # The spread of published values. The preset has that of the faults.
  job.checkpoint.stall: {low: 0s, high: 13s, distribution: uniform}   # ByteRobust, with and without memory staging.
  job.recovery.detect: {low: 5s, high: 10min}   # From the timeout of torchft to the one that ByteRobust replaced.
  job.recovery.restart: {low: 2min, high: 30min, group: start-up}   # HyperPod, without and with checkpoints.
  job.recovery.replica.stall: {low: 20s, high: 6.5min}   # From Gemini 2.5 to a whole restart in TrainMover.
  job.recovery.replica.rejoin: {low: 2min, high: 30min, group: start-up}   # A replica starts as a job does.
  job.recovery.replica.fails: {low: 0%, high: 8%, distribution: uniform}   # FT-HSDP names none. At up to 8%, they make half of the loss, as in Gemini 2.5.

expect:
  mtbi_gpu_hours: {value: 47000, rel: 4%}   # Calibrated, through the preset.
  goodput: {min: 85%}                       # Predicted. Meta reported over 85%.
