"""A real standalone master with two workers, and a real HDFS, all on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import psutil
import pyspark
import pytest

from lpami import Connection, InputError, LpamiError
from lpami.api.lifelog import Lifelog
from lpami.ingest.spark.runner import Spark
from lpami.recognition.scenes.model_files import open_siglip
from lpami.recognition.siglip.encoder import SiglipEncoder
from lpami.runtime.jars import jar_folder
from lpami.runtime.java import java_home
from lpami.runtime.ports import LOOPBACK, free_port
from lpami.runtime.progress import silent
from lpami.store.folder import DataFolder
from lpami.store.photo_cache import photo_cache
from tests.conftest import Command
from tests.graphs import assert_graph_is
from tests.lives import random_events, write_events
from tests.pictures import save, scene
from tests.sensors.made_up import MONDAY, motion, plain_csv

SPARK = Path(pyspark.__file__).parent
QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@contextmanager
def running(command, folder, port=None, **variables):
    variables |= {"JAVA_HOME": str(java_home(silent)), "SPARK_HOME": str(SPARK), "SPARK_LOCAL_IP": LOOPBACK}
    variables |= {"JAVA_TOOL_OPTIONS": QUICK, "SPARK_LOCAL_DIRS": str(folder)}
    with (folder / "output").open("a") as output:
        process = psutil.Popen(
            [*map(str, command)],
            cwd=folder,
            env=os.environ | variables,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        while port:
            assert process.poll() is None, (folder / "output").read_text()[-3000:]
            with suppress(OSError), socket.create_connection((LOOPBACK, port)):
                break
            time.sleep(0.2)
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Where the system allows it, the workers see an empty disk in the place of the folder `hidden`."""
    folder, hidden, port = tmp_path_factory.mktemp("cluster"), tmp_path_factory.mktemp("hidden"), free_port()
    url, deploy = f"spark://{LOOPBACK}:{port}", "org.apache.spark.deploy"
    hiding = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', hidden]
    can_hide = subprocess.run(["env", *hiding, "true"], capture_output=True).returncode == 0
    program, on_loopback = SPARK / "bin" / "spark-class", ("--host", LOOPBACK, "--webui-port", 0)
    master = (program, f"{deploy}.master.Master", *on_loopback, "--port", port)
    worker = (*hiding * can_hide, program, f"{deploy}.worker.Worker", *on_loopback, "--cores", 1, "--memory", "1g")
    with ExitStack() as stack:
        stack.enter_context(running(master, folder, port, SPARK_MASTER_OPTS="-Dspark.master.rest.enabled=false"))
        workers = [stack.enter_context(running([*worker, "--work-dir", folder / name, url], folder)) for name in "ab"]
        spark = Spark(url)
        stack.callback(spark.close)
        yield SimpleNamespace(url=url, spark=spark, workers=workers, hidden=can_hide and hidden)


@pytest.fixture(scope="module")
def hdfs(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("hdfs"), free_port()
    jars = jar_folder(Path(__file__).with_name("hdfs.lock"), "HDFS", silent)
    settings = {"fs.defaultFS": f"hdfs://{LOOPBACK}:{port}", "hadoop.tmp.dir": folder, "dfs.replication": 1}
    for address in ("namenode.http-address", "datanode.address", "datanode.http.address", "datanode.ipc.address"):
        settings[f"dfs.{address}"] = f"{LOOPBACK}:0"
    settings["dfs.datanode.hostname"] = LOOPBACK
    properties = "".join(
        f"<property><name>{key}</name><value>{value}</value></property>" for key, value in settings.items()
    )
    for name in ("core-site.xml", "hdfs-site.xml"):
        (folder / name).write_text(f"<configuration>{properties}</configuration>")

    def hadoop(name, *arguments):
        return [
            java_home(silent) / "bin" / "java",
            "-cp",
            f"{SPARK}/jars/*:{jars}/*:{folder}",
            f"org.apache.hadoop.{name}",
            *arguments,
        ]

    def put(path):
        with running(hadoop("fs.FsShell", "-put", "-f", path, "/"), folder) as process:
            return process.wait() == 0

    with running(hadoop("hdfs.server.namenode.NameNode", "-format"), folder) as formatter:
        assert formatter.wait() == 0
    with (
        running(hadoop("hdfs.server.namenode.NameNode"), folder, port),
        running(hadoop("hdfs.server.datanode.DataNode"), folder),
    ):
        yield SimpleNamespace(url=settings["fs.defaultFS"], put=put)


def test_a_cluster_imports_from_hdfs_and_survives_the_loss_of_an_executor(cluster, hdfs, log, neo4j, cypher, tmp_path):
    events = random_events(11, people=4, each=4000)
    (tmp_path / "logs").mkdir()
    for number in range(2):
        write_events(tmp_path / "logs" / f"{number}.csv", events[8000 * number :][:8000])
    assert any(hdfs.put(tmp_path / "logs") for _ in range(10))  # until the data node has joined
    killed = []

    def kill_executors_in_the_write():
        while cypher("MATCH (e:Event) RETURN count(e)") == [[0]]:
            if finished.wait(0.02):
                return
        for child in (child for worker in cluster.workers for child in worker.children()):
            with suppress(psutil.NoSuchProcess):  # an earlier command's executor may be ending
                killed.extend([child] * ("ExecutorBackend" in " ".join(child.cmdline())))
        for executor in killed:
            executor.kill()
        killed.append(cypher("MATCH (m:LPaMI) RETURN m.revision"))

    finished, killer = threading.Event(), threading.Thread(target=kill_executors_in_the_write)
    killer.start()
    try:
        report = Command(log.path, neo4j).json("import", f"{hdfs.url}/logs", "--master", cluster.url)
    finally:
        finished.set()
        killer.join()
    assert (len(killed), killed[-1]) == (3, [[None]])
    assert [source["source"] for source in report["sources"]] == [
        f"{hdfs.url}/logs/{number}.csv" for number in range(2)
    ]
    assert_graph_is(cypher, events)

    assert log.imports.add(f"{hdfs.url}/l*/1.*").already_known == 8000
    with pytest.raises(InputError, match="There is no log at"):
        log.imports.add(f"{hdfs.url}/none.csv")


def test_executors_that_cannot_reach_neo4j_are_explained(cluster, tmp_path):
    folder = DataFolder(tmp_path)
    with folder.writing(silent), pytest.raises(LpamiError, match=r"executors cannot reach Neo4j.*Set NEO4J_URI"):
        cluster.spark.check(folder, Connection(f"bolt://{LOOPBACK}:{free_port()}"), silent)


def test_executors_that_cannot_see_the_data_folder_are_explained(cluster, log, neo4j, write):
    if not cluster.hidden:
        pytest.skip("only root can hide a folder from the workers")
    unseen = Lifelog(DataFolder(cluster.hidden / "data"), neo4j, cluster.spark, silent)
    with pytest.raises(LpamiError, match=r"cannot read and write the data folder.*same path on every worker"):
        unseen.imports.add(write("time,label\n2024-01-01 08:00,home\n"))
    assert unseen.imports.all() == []


def test_a_master_that_is_not_there_is_told_at_once(managed, write):
    source, url = write("time,label\n2024-01-01 08:00,home\n"), f"spark://{LOOPBACK}:{free_port()}"
    assert f"Cannot reach the Spark master {url}" in managed.error("import", source, "--master", url)
    assert "spark://HOST:7077" in managed.error("import", source, LPAMI_SPARK_MASTER="spark://host")


def test_a_cluster_recognises_recordings(cluster, log, neo4j, cypher, write):
    activities = ("walking", "jogging", "walking")
    files = [write(plain_csv(motion(name, 60), MONDAY + timedelta(n)), f"{n}.csv") for n, name in enumerate(activities)]
    Command(log.path, neo4j).json("import", *files, "--master", cluster.url)
    assert cypher("MATCH (v:Visit) RETURN v.label ORDER BY v.at") == [[name] for name in activities]


def photos_in(folder, count):
    """One a day, from 1 July 2024."""
    shots = ((number, scene(("temple", "flower")[number % 2], number)) for number in range(count))
    return [save(folder / f"{number}.jpg", shot, f"2024:07:{number + 1:02} 12:00:00") for number, shot in shots]


def cached(log):
    with photo_cache(DataFolder(log.path)) as cache:
        vectors = cache.vectors(open_siglip(None, silent).name)
        return {name: (facts, vectors[name].tolist(), cache.thumbnail(name)) for name, facts in cache.facts().items()}


def test_a_cluster_recognises_photos_as_this_machine_does(cluster, new_log, neo4j, tmp_path, write, monkeypatch):
    folder, encode, encoded_here, steps = tmp_path / "Pictures", SiglipEncoder.encode, [], []
    photos_in(folder, 9)
    (folder / "cut.jpg").write_bytes(b"")
    unseen = save((cluster.hidden or folder) / "unseen.jpg", scene("flower", 30), "2024:08:01 12:00:00")
    diary = write("time,place\n2024-07-03 09:00,gym\n2024-07-04 09:00,gym\n")
    with new_log() as log:
        log.imports.add(diary)
        log.forget(period="2024-07-03")
        expected = log.imports.add(folder, unseen).photos, log.photos.find(), cached(log)

    def interrupt_once(stage, done=0, total=None):
        if stage == "Recognising photos" and done:
            steps.append((done, total))
            if len(steps) == 2:
                raise KeyboardInterrupt

    monkeypatch.setattr(SiglipEncoder, "encode", lambda *both: encoded_here.append(1) or encode(*both))
    with new_log() as log:
        log.imports.add(diary)
        log.forget(period="2024-07-03")
        shared = Lifelog(DataFolder(log.path), neo4j, cluster.spark, interrupt_once)
        with pytest.raises(KeyboardInterrupt):
            shared.imports.add(folder, unseen)
        assert (shared.imports.add(folder, unseen).photos, shared.photos.find(), cached(log)) == expected
        shared.db.close()
    assert (expected[0].forgotten, len(expected[2]), steps[1], steps[-1]) == (1, 9, (2, 11), (9, 9))
    assert len(encoded_here) == bool(cluster.hidden)


def test_workers_that_lack_the_model_are_explained(cluster, log, neo4j, tmp_path):
    if not cluster.hidden:
        pytest.skip("only root can hide a folder from the workers")
    real = open_siglip(None, silent).checkpoint.folder
    model = shutil.copytree(real, cluster.hidden / "model", copy_function=lambda old, new: Path(new).symlink_to(old))
    with pytest.raises(LpamiError, match=r"is not a SigLIP model.*every worker needs the model's folder"):
        Lifelog(DataFolder(log.path), neo4j, cluster.spark, silent).imports.add(*photos_in(tmp_path, 1), model=model)


def test_workers_that_lack_lpami_are_explained(cluster, log, neo4j, tmp_path, monkeypatch):
    if not cluster.hidden:
        pytest.skip("only root can hide a folder from the workers")
    cluster.spark.close()  # it holds all the cores
    (cluster.hidden / "venv").symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(cluster.hidden / "venv" / "bin" / "python"))
    error = Command(log.path, neo4j).error("import", *photos_in(tmp_path, 1), "--master", cluster.url)
    assert "every worker needs LPaMI installed" in " ".join(error.split())
    assert "--master" in error
