# shellcheck shell=bash
# Starts Slurm on loopback, in a scratch folder, and stops it when the shell that sources this ends.
# The local cluster is `home`, whose arrays have at most 3 tasks. With the argument `away` there is a
# second one of that name, whose arrays have at most 2, and the database through which --clusters
# finds it. Each has one node of 3 cores, a partition `main`, and a partition `closed` that is down.
# With `events`, `home` has accounting and the further nodes gpu1 to gpu7, which can be powered off.

PATH=$PATH:/usr/sbin
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
slurm=$(mktemp -d /tmp/racksim-slurm-XXXXXX) # Socket paths have to be short.
export SLURM_CONF=$slurm/home/slurm.conf
node=$(hostname -s)
port=$((20000 + $$ % 2000 * 5))

# Ends all that this shell still runs. Nothing is kept, so the daemons need no time to save it.
stop_slurm() {
  local child
  for child in $(jobs -pr); do kill -KILL "$child" || true; done
  wait
  rm -rf "$slurm"
} 2>/dev/null
trap stop_slurm EXIT

start_daemon() {
  "$@" >>"$slurm/$1.log" 2>&1 &
}

# Repeats a command until it succeeds, and ends the shell with the daemons' logs if it never does.
await() {
  for _ in $(seq 600); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.2
  done
  echo "never came true: $*" >&2
  tail -n 20 "$slurm"/*.log >&2
  exit 99
}

# Takes the name, the first of two ports, the size of arrays, and further lines of slurm.conf.
start_cluster() {
  local folder=$slurm/$1
  mkdir -p "$folder/state" "$folder/spool"
  cat >"$folder/slurm.conf" <<CONF
ClusterName=$1
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=$2
SlurmdPort=$(($2 + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$slurm/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
MaxArraySize=$3
NodeName=$node NodeAddr=127.0.0.1 CPUs=3 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES State=UP
PartitionName=closed Nodes=ALL State=DOWN
${4:-}
CONF
  # No control group is used. Left to choose, slurmd would insist on finding them, or on systemd.
  echo CgroupPlugin=cgroup/v1 >"$folder/cgroup.conf"
  SLURM_CONF=$folder/slurm.conf start_daemon slurmctld -D
  await grep -q . "$folder/state/clustername"
  SLURM_CONF=$folder/slurm.conf start_daemon slurmd -D -N "$node"
}

is_idle() {
  [[ $(sinfo --noheader --partition=main --format=%t "$@") == *idle ]]
}

# The database listens on a socket in the scratch folder alone.
start_accounting() {
  local database=(--no-defaults --datadir="$slurm/database" --user="$(id -un)"
    --innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0 --debug-no-sync)
  mariadb-install-db "${database[@]}" --skip-test-db --force >"$slurm/database.log" 2>&1
  start_daemon mariadbd "${database[@]}" --socket="$slurm/database.socket" --skip-networking \
    --skip-grant-tables
  mkdir "$slurm/accounting"
  (umask 077 && cat >"$slurm/accounting/slurmdbd.conf") <<CONF
DbdHost=localhost
DbdAddr=127.0.0.1
DbdPort=$port
CommunicationParameters=NoInAddrAny
AuthInfo=socket=$slurm/munge.socket
SlurmUser=$(id -un)
PidFile=$slurm/accounting/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=localhost
CONF
  await grep -q 'ready for connections' "$slurm/mariadbd.log"
  MYSQL_UNIX_PORT=$slurm/database.socket SLURM_CONF=$slurm/accounting/slurm.conf \
    start_daemon slurmdbd -D
  await grep -q 'slurmdbd version .* started' "$slurm/slurmdbd.log"
}

chmod 755 "$slurm"
(umask 077 && head -c 1024 /dev/urandom >"$slurm/munge.key")
start_daemon munged --foreground --force --key-file="$slurm/munge.key" \
  --socket="$slurm/munge.socket" --pid-file="$slurm/munged.pid" --seed-file="$slurm/munged.seed"
await test -S "$slurm/munge.socket"

accounting="AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePort=$port
AccountingStoragePass=$slurm/munge.socket"
case ${1:-} in
  away)
    start_accounting
    start_cluster home $((port + 1)) 3 "$accounting"
    start_cluster away $((port + 3)) 2 "$accounting"
    await is_idle --clusters=away
    ;;
  events)
    start_accounting
    # These nodes have no daemon, and without a timeout Slurm does not take them down for it.
    start_cluster home $((port + 1)) 3 "$accounting
SlurmdTimeout=0
SuspendProgram=/bin/true
ResumeProgram=/bin/true
RebootProgram=/bin/true
SuspendTime=100000
SuspendTimeout=1
ResumeTimeout=600
$(printf "NodeName=gpu%s NodeAddr=127.0.0.1 Port=$((port + 4)) State=IDLE\n" 1 2 3 4 5 6 7)
NodeName=later NodeAddr=127.0.0.1 Port=$((port + 4)) State=FUTURE"
    ;;
  *) start_cluster home $((port + 1)) 3 ;;
esac
await is_idle --nodes="$node"
