# A racksim scenario. Run it with `racksim run FILE`, and try a change without editing it with
# `--set KEY=VALUE`. `racksim schema --format markdown` explains every key.
version: 1
name: what-if
duration: 90d
seed: 1
replications: 100

cluster:
  platform: clemente          # `racksim list` shows the others.
  spares:
    gpus_per_domain: 8        # Of 72, so the job uses 64.
    domains: 2%               # Or a count.

faults:
  preset: muse-wonder
  # mtbi: 60000 gpu-h         # Rescales the whole preset.
  # classes:
  #   hbm: {scale: 2}         # Changes one cause of it.
  #   leak: {component: domain, mtbf: 50000h, repair: 2d}
  # script:
  #   - {at: 10d, component: building, index: 0, repair: 6h}

job:
  gpus: 16384
  step: 10s
  checkpoint:
    interval: 10min           # Or auto.
    stall: 2s
    size: 14TB                # Or `persist: 1min`, if you know how long an upload takes.
  recovery:
    detect: 1min
    restart: 6min
    replica:                  # Without this, each interruption restarts the whole job.
      gpus: 2048
      stall: 2min
      rejoin: 7min

expect:                       # `racksim check FILE` fails if one of these is missed.
  goodput: {min: 90%}
