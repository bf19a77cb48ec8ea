#!/usr/bin/env bash
set -euo pipefail
source ./lib.sh
. "$HOME/.env"

readonly MAX_ITEMS=10
export SHOP_HOME=/srv/shop
count=0

# Prints a message.
log() {
  local level=1
  echo "$1"
}

function shop::deploy {
  inner() { :; }
}

@test "adds an item" {
  run log hello
}

log done
