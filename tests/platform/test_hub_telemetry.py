import os
import subprocess
import sys

PROGRAM = """
from lexweave.platform.home import start_django
start_django()
from huggingface_hub import constants
print(constants.HF_HUB_DISABLE_TELEMETRY)
"""


def test_the_client_of_the_model_hub_does_not_call_home(tmp_path):
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    environment["LEXWEAVE_HOME"] = str(tmp_path)
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment, text=True).strip() == "True"
