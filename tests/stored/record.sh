#!/usr/bin/env bash
# At a release, writes what its users would store into a folder named for its version.
# Once that release is out, the folder never changes. Usage: tests/stored/record.sh build/racksim
set -euo pipefail
racksim=$(realpath "$1")
folder=$(dirname "$0")/$("$racksim" --version | cut -d' ' -f2)
mkdir "$folder"
cd "$folder"

"$racksim" init starter.yaml

cat >site.yaml <<'END'
# A fault at minute 50 loses the 20 minutes since the checkpoint at 30. Training resumes at 60.
version: 1
name: site
duration: 100min
replications: 1
cluster: {platform: clemente, spares: {gpus_per_domain: 8, domains: 0}}
faults: {script: [{at: 50min, component: host, index: 3, repair: 1d}]}
job:
  gpus: 128
  step: 10s
  checkpoint: {interval: 30min, stall: 0s, persist: 0s}
  recovery: {detect: 1min, restart: 9min}
sweep: {vary: {job.recovery.restart: [9min, 19min]}}
expect: {goodput: {value: 70%, abs: 1e-9}}
END
"$racksim" run site.yaml -o result.json --events events.jsonl
"$racksim" check site.yaml --baseline baseline.json --update
"$racksim" sweep site.yaml --store store

{
  echo host,start,end,cause
  for day in {01..28}; do echo "h$((10#$day % 18)),2025-01-$day 00:00,2025-01-$day 05:00,fan"; done
} >log.csv
"$racksim" forecast log.csv --hosts 18 --gpus-per-host 4 --horizon 7d -o forecast-model.yaml
for model in poisson resample; do
  "$racksim" fit log.csv --hosts 18 --gpus-per-host 4 --model "$model" -o "$model-model.yaml"
done
for model in poisson resample forecast; do
  cat >"$model.yaml" <<END
# The log had 28 outages of 5 hours in 653 hours, on a fleet as large as this one.
extends: $model-model.yaml
duration: 100d
replications: 20
cluster: {platform: clemente, spares: {gpus_per_domain: 8, domains: 0}}
job: {gpus: 64}
expect: {hosts_down_mean: {value: 0.214, rel: 10%}}
END
done
rm log.csv

"$racksim" calibrate llama3-16k --set duration=10d --replications 20 --observed goodput=90% \
  -o calibrated-model.yaml
cat >calibrated.yaml <<'END'
# It was calibrated on a run with this goodput.
extends: calibrated-model.yaml
expect: {interruptions: null, goodput: {value: 90%, abs: 0.02}, outlook.goodput: {value: 90%, abs: 0.02}}
END
