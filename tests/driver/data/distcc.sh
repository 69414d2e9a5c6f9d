#!/bin/sh
# Runs a compiler command through a distcc daemon of its own, and prints the daemon's log. The daemon gives up root, so
# it gets a copy of the compiler that anyone may run.
port=$((20000 + $$ % 10000))
chmod a+rx . && mkdir -m 777 server && cp "$(command -v "$1")" server/
PATH=$PWD/server:$PATH MCC_PROOF_CACHE=$PWD/server distccd --daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 \
    --port $port --enable-tcp-insecure --jobs 1 --log-stderr 2>server.log &
daemon=$!
for _ in 1 2 3 4 5 6 7 8 9 10; do
    sleep 0.2
    DISTCC_DIR=$PWD DISTCC_HOSTS=127.0.0.1:$port DISTCC_FALLBACK=0 DISTCC_BACKOFF_PERIOD=0 distcc "$@" && break
done
sleep 0.2
kill $daemon
cat server.log
