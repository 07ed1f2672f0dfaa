#!/bin/sh
# An `on_done` command. It gets one JSON line on stdin for each file, and here only keeps it.
cat >>"$(dirname "$0")/scans.jsonl"
