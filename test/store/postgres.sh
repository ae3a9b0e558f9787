#!/usr/bin/env bash
# postgres.sh start|stop LINK: a throwaway PostgreSQL for the tests. It listens only on a socket in a private
# folder, to which LINK then leads.
set -euo pipefail
readonly action=$1 link=$2

# Debian keeps the server's programs off the PATH.
newest=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -1)
PATH=$PATH:$newest

# The server refuses to run as root.
as_owner() (
  cd /
  if ((EUID == 0)); then setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"; else "$@"; fi
)

if [[ -L $link ]]; then
  folder=$(readlink "$link")
  [[ ! -e $folder/data/postmaster.pid ]] || as_owner pg_ctl stop -s -D "$folder/data" -m immediate || true
  [[ $folder != /tmp/unrest-postgres-* ]] || rm -rf "$folder"
  rm "$link"
fi
[[ $action == start ]] || exit 0

folder=$(mktemp -d /tmp/unrest-postgres-XXXXXX)
((EUID != 0)) || chown nobody "$folder"
ln -s "$folder" "$link"
as_owner initdb -D "$folder/data" --username=unrest --auth=trust --no-sync --no-locale --encoding=UTF8 >/dev/null
as_owner pg_ctl start -s -D "$folder/data" -l "$folder/log" \
  -o "-c listen_addresses= -c unix_socket_directories=$folder -p 5432 -c fsync=off" >/dev/null
