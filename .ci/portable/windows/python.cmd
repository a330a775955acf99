@echo off
rem The Python of this folder, untouched by any other on the machine.
setlocal
set PYTHONHOME=
set PYTHONPATH=
set QT_PLUGIN_PATH=
set QT_QPA_PLATFORM_PLUGIN_PATH=
set PYTHONNOUSERSITE=1
"%~dp0runtime\python.exe" %*
