import type { Catalogue } from "@/text/catalogue";

/** Sign-ins and secrets. */
export const accounts: Catalogue = {
  "`{name}` needs a sign-in[].": "`{name}` 需要登录。",
  "`{name}` needs a sign-in[, since its token is no longer where it was saved].":
    "`{name}` 需要登录，因为已找不到它保存的令牌。",
  "`{name}` needs a sign-in[ again, since its provider has ended the last one].":
    "`{name}` 需要重新登录，因为提供方已终止上次登录。",
  "`{name}` needs a sign-in[ again, since its server refuses even a new token].":
    "`{name}` 需要重新登录，因为服务器连新令牌也不接受。",
  "`{name}` needs a sign-in[ with more scopes for that: {scopes}].":
    "`{name}` 需要以更大的授权范围登录：{scopes}。",
  "The token of `{name}` could not be renewed.": "无法续期 `{name}` 的令牌。",
  "Its sign-in is kept.": "登录状态已保留。",
  "A call tries again after {time}.": "{time}后的调用会再次尝试。",
  "The sign-in was denied at {provider}.": "登录在{provider}被拒绝。",
  "Start it again if you did not mean to.": "如果不是有意拒绝，请重新登录。",
  "The sign-in was cancelled.": "登录已取消。",
  "The sign-in timed out.": "登录已超时。",
  "That sign-in is no longer under way.": "该次登录已结束。",
  "Start it again.": "请重新登录。",
  "{provider} refused the sign-in ({error}).": "{provider}拒绝了登录（{error}）。",
  "{provider} does not accept the sign-in ({error}).": "{provider}不接受此次登录（{error}）。",
  "If you registered its client yourself, check the id, the secret and the redirect.":
    "如果客户端是你自己注册的，请检查 ID、密钥和回调地址。",
  "The provider at {provider} is not available: {?cause}.": "提供方{provider}不可用：{cause}。",
  "Check your connection, and try again in a moment.": "请检查网络连接，稍后重试。",
  "{provider} [does not register clients by itself].": "{provider}不支持自动注册客户端。",
  "{provider} [does not offer that way to sign in].": "{provider}不提供这种登录方式。",
  "Choose another.": "请换一种。",
  "Register an app there with the redirect http://127.0.0.1:PORT/callback, and give its client id, any secret, and that port.":
    "请在那里注册应用，回调地址设为 http://127.0.0.1:PORT/callback，然后填写其客户端 ID、密钥（如有）和该端口。",
  "A sign-in with no user needs a client that you have registered.": "无用户的登录需要你自己注册的客户端。",
  "Give its id and its secret.": "请填写它的 ID 和密钥。",
  "Do not sign in to this server.": "请勿登录此服务器。",
  "Tell whoever runs it.": "请告知其运营者。",
  "That address does not belong to this sign-in.": "该地址不属于此次登录。",
  "Use the whole address at which the browser ended, from the latest attempt.":
    "请使用最近一次尝试时浏览器最终停留的完整地址。",
  "That is not an address.": "这不是一个地址。",
  "Copy all that the browser's address bar shows.": "请复制浏览器地址栏中的全部内容。",
  "There is no keychain here to keep secrets in, as is usual over SSH, in WSL or in a container.":
    "这里没有可保存凭据的钥匙串，这在 SSH、WSL 或容器中很常见。",
  "Your keychain is locked.": "钥匙串已锁定。",
  "The vault is locked.": "保险库已锁定。",
  "That passphrase is too short.": "口令太短。",
  "Use at least {count} characters.": "请至少使用{count}个字符。",
  "That is not the vault's passphrase.": "口令不正确。",
  "The secret {name} is no longer where it was saved.": "已找不到保存的凭据{name}。",
  "Enter it again in the plugin's settings.": "请在插件的设置中重新输入。",
};
