# Has Windows run pbp every two minutes while you are logged in. Change both paths, and paste this
# into PowerShell; it needs no administrator. To stop: Unregister-ScheduledTask pbp
$python = "$HOME\pbp-env\Scripts\pythonw.exe"  # unlike python.exe, it opens no window
$config = "$HOME\referee\pbp.toml"

$action = New-ScheduledTaskAction -Execute $python -Argument "-m pbp run --quiet --config `"$config`""
$trigger = New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval (New-TimeSpan -Minutes 2)
$settings = New-ScheduledTaskSettingsSet -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -StartWhenAvailable -ExecutionTimeLimit (New-TimeSpan -Hours 1)
Register-ScheduledTask -TaskName pbp -Action $action -Trigger $trigger -Settings $settings -Force
