"""The simulators of `numerics`, cut down to the samples and pictures that the claims need. None sees a claim."""
