"""Many runs of one scene: `sweep` and `tune`, and what they share.

`run` is one run, which can be sent anywhere. `study` makes runs and gathers their outcomes.
"""
