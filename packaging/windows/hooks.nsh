; What Tauri's installer does not do. Not yet run on Windows.

!define BUNDLE_CLASS "Plugyard.McpBundle"

; The service and every connected AI client run plugyard.exe. Windows lets it be renamed, but not replaced.
!macro SET_COMMAND_ASIDE
  Delete "$INSTDIR\plugyard.exe"
  IfFileExists "$INSTDIR\plugyard.exe" 0 command_is_gone
    Push $0
    GetTempFileName $0 "$INSTDIR"
    Delete $0
    Rename "$INSTDIR\plugyard.exe" $0
    Delete /REBOOTOK $0
    Pop $0
    SetRebootFlag false
  command_is_gone:
!macroend

!macro NSIS_HOOK_PREINSTALL
  !insertmacro SET_COMMAND_ASIDE
!macroend

; Only "Open with". Tauri's own file associations would replace another app's default.
!macro NSIS_HOOK_POSTINSTALL
  WriteRegStr SHCTX "Software\Classes\${BUNDLE_CLASS}" "" "MCP bundle"
  WriteRegStr SHCTX "Software\Classes\${BUNDLE_CLASS}\DefaultIcon" "" '"$INSTDIR\${MAINBINARYNAME}.exe",0'
  WriteRegStr SHCTX "Software\Classes\${BUNDLE_CLASS}\shell\open\command" "" '"$INSTDIR\${MAINBINARYNAME}.exe" "%1"'
  WriteRegStr SHCTX "Software\Classes\.mcpb\OpenWithProgids" "${BUNDLE_CLASS}" ""
  WriteRegStr SHCTX "Software\Classes\.dxt\OpenWithProgids" "${BUNDLE_CLASS}" ""
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro SET_COMMAND_ASIDE
!macroend

!macro NSIS_HOOK_POSTUNINSTALL
  DeleteRegValue SHCTX "Software\Classes\.mcpb\OpenWithProgids" "${BUNDLE_CLASS}"
  DeleteRegValue SHCTX "Software\Classes\.dxt\OpenWithProgids" "${BUNDLE_CLASS}"
  DeleteRegKey SHCTX "Software\Classes\${BUNDLE_CLASS}"
!macroend
