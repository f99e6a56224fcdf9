"""A learner slow enough to be given worker processes, which writes past Python's streams as C code does."""

import os
import time

from sklearn.linear_model import RidgeClassifier


class Slow(RidgeClassifier):
    def fit(self, features, labels):
        os.write(1, b"chatter\n")
        os.write(2, b"chatter\n")
        time.sleep(1)
        return super().fit(features, labels)
