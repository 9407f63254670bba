app_request_cancelled = 请求已取消。
