"""What the local test and the cluster's share."""

import os
import sys
import time
from pathlib import Path

import numpy as np
from olympus_spark.mllib.clustering import KMeans, KMeansModel
from pyspark.mllib.clustering import KMeans as Reference
from pyspark.sql import SparkSession
from sklearn.datasets import load_digits

DIGITS = load_digits().data
START = KMeansModel(list(DIGITS[:10]))
PARTITIONS = 2
# The two partitions have 898 and 899 points: each is a batch of 8 jobs of 100, and one of a short job.
BATCHES, JOBS = 4, 18
POINT_BYTES = JOBS * 100 * 64 * 4
CENTRE_BYTES = 10 * 64 * 4
# A job's sums, counts and inertia.
SUM_BYTES = CENTRE_BYTES + 10 * 4 + 4
STATUS_BYTES = 128  # the record that the driver clears and reads for each run
# A short job's labels stay on the device, in a new buffer whose end the driver clears.
CLEARED_BYTES = PARTITIONS * (-100 * 4 % 128)


def session(master, settings):
    """Bound to loopback, and with a JVM that starts cheaply."""
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    java = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    common = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "FATAL",
        "spark.local.dir": os.path.abspath("spark-local"),
        "spark.sql.shuffle.partitions": "1",
        "spark.driver.extraJavaOptions": java,
        "spark.executor.extraJavaOptions": java,
    }
    return SparkSession.builder.master(master).config(map=common | settings).getOrCreate()


def digits(context):
    return context.parallelize(np.array_split(DIGITS, PARTITIONS), PARTITIONS).flatMap(list).cache()


def train(points, iterations, algorithm=KMeans):
    model = algorithm.train(points, 10, iterations, initialModel=START)
    assert type(model) is KMeansModel
    return np.array(model.clusterCenters)


def check_digits(points, relay, iterations):
    """The centres are MLlib's, and only the first iteration moves the points."""
    _, first_written, first_read = relay.measure(lambda: train(points, 1))
    found, written, read = relay.measure(lambda: train(points, iterations))
    expected = train(points, iterations, Reference)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)

    done = read // first_read
    later_written, later_read = (written - first_written) / (done - 1), read / done
    report("Iterations", done)
    report("Largest difference from MLlib's centres", np.abs(found - expected).max())
    report("Bytes to the devices, first iteration", first_written)
    report("Bytes to the devices, each later one", later_written)
    report("Bytes from the devices, each iteration", later_read)
    assert first_written == POINT_BYTES + later_written
    assert later_written == BATCHES * (CENTRE_BYTES + STATUS_BYTES) + CLEARED_BYTES
    assert JOBS * SUM_BYTES <= later_read <= JOBS * SUM_BYTES + BATCHES * STATUS_BYTES
    return done


def report(figure, value):
    print(f"{figure}\t{value:,.12g}", flush=True)


def refused(words, call):
    try:
        call()
    except Exception as error:  # noqa: BLE001 (Spark wraps what a task raises)
        assert words in str(error), error
    else:
        raise AssertionError(f"not refused: {words}")


def status_of(process):
    """Its state and its parent. One that is gone is like one that nobody has reaped."""
    try:
        state, parent, *_ = Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return "Z", None
    return state, int(parent)


def has_ended(process):
    deadline = time.monotonic() + 60
    while status_of(process)[0] != "Z" and time.monotonic() < deadline:
        time.sleep(0.1)
    return status_of(process)[0] == "Z"
