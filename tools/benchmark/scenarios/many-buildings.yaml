# One job whose exchange and checkpoints cross all buildings, while planes of their links fail. The
# large case sets cluster.buildings.0.count=1000.
extends: prometheus-32k
name: many-buildings
description: One job over many small buildings
duration: 10d
replications: 1
cluster: {buildings: [{name: hall, count: 100, domains: 34}]}
faults:
  classes:
    plane: {component: bag_plane, mtbf: 1y, repair: 8h}
job: {gpus: fill, model: {parameters: 1T, tokens_per_step: 256M}}
