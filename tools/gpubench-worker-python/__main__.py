"""The gpubench tools start this program when they need it."""

from gpubench_worker.zygote import main

main()
