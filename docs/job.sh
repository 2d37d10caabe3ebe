#!/bin/bash
#SBATCH --array=1-8 --gres=gpu:1 --time=4:00:00 --signal=B:TERM@120
# Gives each task a server, a share of the problems, and a cache on its own disk. Afterwards, run
# "salamander cache merge replies/*.db", and the same attribute with --offline in place of --shard.
shared=$HOME/.local/share/salamander saved=replies/$SLURM_ARRAY_TASK_ID.db port=$((20000 + SLURM_JOB_ID % 10000))
export SALAMANDER_HOME=$(mktemp -d) SALAMANDER_DATA=$shared/data SALAMANDER_URL=http://localhost:$port HF_HUB_OFFLINE=1

vllm serve Qwen/Qwen2.5-7B-Instruct --host 127.0.0.1 --port $port &
server=$!
trap 'kill $server; rm -r "$SALAMANDER_HOME"' EXIT
mkdir -p replies
[ -e $saved ] && { salamander cache merge $saved || exit; }    # a task that is sent again goes on
salamander doctor --wait 20m || exit

salamander attribute prompt.txt --data gsm8k --limit 1000 --shard $SLURM_ARRAY_TASK_ID/8 &
run=$!
trap 'kill $run' TERM
wait $run
wait $run    # a signal ends the first wait early
status=$?
salamander cache export $saved.$SLURM_JOB_ID && mv $saved.$SLURM_JOB_ID $saved || trap - EXIT
exit $status
