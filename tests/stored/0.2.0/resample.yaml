# The log had 28 outages of 5 hours in 653 hours, on a fleet as large as this one.
extends: resample-model.yaml
duration: 100d
replications: 20
cluster: {platform: clemente, spares: {gpus_per_domain: 8, domains: 0}}
job: {gpus: 64}
expect: {hosts_down_mean: {value: 0.214, rel: 10%}}
