"""The mathematics: logistic fits, kernels and hypothesis classes."""
