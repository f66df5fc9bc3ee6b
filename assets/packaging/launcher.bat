@echo off
rem Kettle's name for a program.
setlocal
set PENTAHO_DI_JAVA_OPTIONS=%OPT% %PENTAHO_DI_JAVA_OPTIONS%
@START@"%~dp0@PROGRAM@.exe" %*
exit /b %ERRORLEVEL%
