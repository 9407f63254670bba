<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-plugyard">
    <comment>Plugyard plugin</comment>
    <comment xml:lang="zh_CN">Plugyard 插件</comment>
    <sub-class-of type="application/zip"/>
    <icon name="application-x-plugyard"/>
    <generic-icon name="application-x-plugyard"/>
    <glob pattern="*.plugyard"/>
  </mime-type>
  <!--
    These files belong to any other app that claims them, so this type loses wherever it can:
    - No other app uses its name. Handlers of one type are ranked by the alphabet.
    - Its patterns weigh less than the usual 50.
    - They have brackets. The `mimetype` behind xdg-open ignores weights, but tries plain extensions first.
    - It is no kind of zip, or GIO would prefer it for its content.
  -->
  <mime-type type="application/x-plugyard-mcpb">
    <comment>MCP bundle</comment>
    <comment xml:lang="zh_CN">MCP 捆绑包</comment>
    <icon name="application-x-plugyard"/>
    <generic-icon name="application-x-plugyard"/>
    <glob pattern="*.mcp[b]" weight="10"/>
    <glob pattern="*.dx[t]" weight="10"/>
  </mime-type>
</mime-info>
