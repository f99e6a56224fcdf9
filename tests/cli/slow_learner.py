"""Learners for the tests of whole processes."""

import hashlib
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Perceptron, RidgeClassifier
from sklearn.svm import SVC, LinearSVC

from vcexplore.learning.experiments import workers

# The explorer has no --jobs, and would otherwise start its workers only after seconds of training.
workers._ALONE_SECONDS = 0


class Talkative(RidgeClassifier):
    """Prints from Python, from C, and straight to both descriptors. It leaves a file named after its process."""

    def fit(self, features, labels):
        Path(os.environ["TRAINED_IN"], str(os.getpid())).touch()
        Perceptron(verbose=1, max_iter=1, tol=None).fit(features, labels)
        LinearSVC(verbose=1, dual=False).fit(features, labels)
        os.write(1, b"chatter\n")
        os.write(2, b"chatter\n")
        return super().fit(features, labels)


class Announcing(SVC):
    """Leaves a file when its fit begins."""

    def fit(self, features, labels):
        Path(os.environ["TRAINED_IN"], "fitting").touch()
        return super().fit(features, labels)


class Slow(RidgeClassifier):
    def fit(self, features, labels):
        time.sleep(0.2)
        return super().fit(features, labels)


class Swallowing(DummyClassifier):
    """Takes Ctrl+C for a request to stop early, as MLPClassifier does."""

    def fit(self, inputs, labels):
        with suppress(KeyboardInterrupt):
            print("fitting", file=sys.stderr, flush=True)
            time.sleep(600)
        return super().fit(inputs, labels)


class Deaf(DummyClassifier):
    """Stays in compiled code that heeds no signal, as SVC does."""

    def fit(self, inputs, labels):
        threading.Timer(0.2, print, ["fitting"], {"file": sys.stderr, "flush": True}).start()
        hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
