//! Moves the bytes of one direction of a connection.

use std::io;

use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::tcp::{ReadHalf, WriteHalf};

/// Past this many bytes a connection is a download, and worth a larger buffer. Most connections never get there.
const ORDINARY_BYTES: u64 = 1024 * 1024;
const ORDINARY_BUFFER_BYTES: usize = 32 * 1024;
const BULK_BUFFER_BYTES: usize = 512 * 1024;

pub async fn pump(mut from: ReadHalf<'_>, mut to: WriteHalf<'_>) -> io::Result<()> {
    let mut beginning = BufReader::with_capacity(ORDINARY_BUFFER_BYTES, (&mut from).take(ORDINARY_BYTES));
    if tokio::io::copy_buf(&mut beginning, &mut to).await? == ORDINARY_BYTES {
        pump_bulk(&mut from, &mut to).await?;
    }
    to.shutdown().await
}

/// Moves the bytes through a pipe, so that the kernel copies nothing.
#[cfg(target_os = "linux")]
async fn pump_bulk(from: &mut ReadHalf<'_>, to: &mut WriteHalf<'_>) -> io::Result<()> {
    use rustix::pipe::{PipeFlags, SpliceFlags, fcntl_setpipe_size, pipe_with, splice};
    use tokio::io::Interest;

    let (from, to) = (from.as_ref(), to.as_ref());
    let (outlet, inlet) = pipe_with(PipeFlags::CLOEXEC | PipeFlags::NONBLOCK)?;
    let _ = fcntl_setpipe_size(&inlet, BULK_BUFFER_BYTES);
    loop {
        let fill = || Ok(splice(from, None, &inlet, None, BULK_BUFFER_BYTES, SpliceFlags::NONBLOCK)?);
        let mut waiting = from.async_io(Interest::READABLE, fill).await?;
        if waiting == 0 {
            return Ok(());
        }
        while waiting > 0 {
            let drain = || Ok(splice(&outlet, None, to, None, waiting, SpliceFlags::NONBLOCK)?);
            waiting -= to.async_io(Interest::WRITABLE, drain).await?;
        }
    }
}

#[cfg(not(target_os = "linux"))]
async fn pump_bulk(from: &mut ReadHalf<'_>, to: &mut WriteHalf<'_>) -> io::Result<()> {
    tokio::io::copy_buf(&mut BufReader::with_capacity(BULK_BUFFER_BYTES, from), to).await.map(drop)
}

#[cfg(test)]
mod tests {
    use tokio::net::{TcpListener, TcpStream};

    use super::*;

    async fn pair() -> (TcpStream, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        (
            TcpStream::connect(listener.local_addr().unwrap()).await.unwrap(),
            listener.accept().await.unwrap().0,
        )
    }

    #[tokio::test]
    async fn every_byte_arrives_in_order_and_then_the_end() {
        for length in [0, 10, ORDINARY_BYTES, 20 * ORDINARY_BYTES + 7] {
            let sent: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
            let ((mut sender, mut from), (mut to, mut receiver), mut received) =
                (pair().await, pair().await, Vec::new());
            let sending = async { sender.write_all(&sent).await.and(sender.shutdown().await) };
            tokio::try_join!(
                sending,
                pump(from.split().0, to.split().1),
                receiver.read_to_end(&mut received)
            )
            .unwrap();
            assert!(received == sent, "{length} bytes");
        }
    }
}
