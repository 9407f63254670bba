<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.plugyard.Plugyard</id>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <name>Plugyard</name>
  <summary>Install and run MCP plugins for every AI client</summary>
  <summary xml:lang="zh_CN">为所有 AI 客户端安装并运行 MCP 插件</summary>
  <description>
    <p>
      Plugyard installs MCP plugins and serves them to every AI client on your computer. You open a plugin, see who
      signed it, what it may touch and the exact command it runs, and approve.
    </p>
    <p xml:lang="zh_CN">Plugyard 安装 MCP 插件，并把它们提供给这台电脑上的所有 AI 客户端。打开插件后，先查看签名者、可访问的内容和将要运行的完整命令，再决定是否批准。</p>
    <p>
      Plugins run in a sandbox, and their secrets stay in your keychain. An update that asks for more, or a tool that
      rewrites its description, waits for your review.
    </p>
    <p xml:lang="zh_CN">插件在沙箱中运行，凭据保存在钥匙串里。要求更多权限的更新，或改写了自身描述的工具，都会等待你审核。</p>
  </description>
  <launchable type="desktop-id">plugyard.desktop</launchable>
  <provides>
    <binary>plugyard</binary>
    <binary>plugyard-app</binary>
    <mediatype>application/x-plugyard</mediatype>
    <mediatype>application/x-plugyard-mcpb</mediatype>
    <mediatype>x-scheme-handler/plugyard</mediatype>
  </provides>
  <requires>
    <display_length compare="ge">560</display_length>
  </requires>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
  </supports>
  <languages>
    <lang>en</lang>
    <lang>zh_CN</lang>
  </languages>
  <content_rating type="oars-1.1"/>
</component>
