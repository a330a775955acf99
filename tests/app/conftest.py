import asyncio

import pytest

from balaf_gui.app.application import Application
from balaf_gui.recordings.recorder import Recorder


@pytest.fixture
def start():
    loop, apps = asyncio.new_event_loop(), []

    async def idle(app):
        player, sweeps, policies = app.player, app.explorer.sweep, app.policies
        while player.is_busy or player.is_playing or sweeps.is_running or policies.is_searching:
            await asyncio.sleep(0.002)

    async def met(condition):
        while not condition():
            await asyncio.sleep(0.002)

    def started(document, recorder=None):
        for earlier in apps:
            earlier.close()
        apps[:] = [app := Application(document, recorder or Recorder(), loop)]
        app.settle = lambda: loop.run_until_complete(asyncio.wait_for(idle(app), 60))
        app.until = lambda condition: loop.run_until_complete(asyncio.wait_for(met(condition), 60))
        app.settle()
        return app

    yield started
    for app in apps:
        app.close()
    loop.close()
