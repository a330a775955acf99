@echo off
rem It does not call python.cmd, because `call` would change a caret or a per cent sign in an argument.
setlocal
if not exist "%~dp0runtime\python.exe" goto packed
set PYTHONHOME=
set PYTHONPATH=
set QT_PLUGIN_PATH=
set QT_QPA_PLATFORM_PLUGIN_PATH=
set PYTHONNOUSERSITE=1
if "%~1"=="" echo BALAF is starting. Closing this window closes it too.
"%~dp0runtime\python.exe" -P -m balaf_gui %*
set status=%errorlevel%
rem After a double-click, the console would take the message away with it.
if "%~1"=="" if not "%status%"=="0" pause
exit /b %status%

:packed
echo Unpack the whole archive first: right-click it, and choose Extract All.
pause
exit /b 1
