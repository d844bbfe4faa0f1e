import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Future;
import jdk.net.ExtendedSocketOptions;

/** Selectable and asynchronous channels, on the loopback interface and in a temporary folder. */
public class Selectors {
    static final SocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    public static void main(String[] args) throws Exception {
        pipes();
        selection();
        datagrams();
        unixDomain();
        asynchronous();
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    static String text(ByteBuffer buffer) {
        return new String(buffer.array(), 0, buffer.position());
    }

    static void pipes() throws Exception {
        Pipe pipe = Pipe.open();
        System.out.println("gathered " + pipe.sink().write(new ByteBuffer[] {bytes("one"), bytes("two")}));
        ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocate(9)};
        System.out.println("scattered " + pipe.source().read(parts) + " " + text(parts[0]) + " " + text(parts[1]));

        Thread reader = new Thread(() -> {
            try {
                pipe.source().read(ByteBuffer.allocate(1));
            } catch (ClosedByInterruptException e) {
                System.out.println("interrupted, open: " + pipe.source().isOpen());
            } catch (java.io.IOException e) {
                System.out.println(e);
            }
        });
        reader.start();
        Thread.sleep(20);
        reader.interrupt();
        reader.join();
        try {
            pipe.sink().write(bytes("lost"));
        } catch (java.io.IOException e) {
            System.out.println(e);
        }
    }

    static void selection() throws Exception {
        try (Selector selector = Selector.open();
                ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
                SocketChannel client = SocketChannel.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            System.out.println("idle " + selector.selectNow() + " " + selector.select(1) + " " + server.accept());
            new Thread(selector::wakeup).start();
            System.out.println("woken " + selector.select());

            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            selector.select(key -> System.out.println("acceptable " + key.isAcceptable()));
            SocketChannel accepted = server.accept();
            while (!client.finishConnect()) {
                Thread.yield();
            }
            client.register(selector, SelectionKey.OP_READ);
            ByteBuffer buffer = ByteBuffer.allocate(64);
            System.out.println("nothing yet " + client.read(buffer));

            Path file = Files.writeString(Files.createTempFile("selectors", null), "from a file");
            try (FileChannel source = FileChannel.open(file)) {
                source.transferTo(5, 6, accepted);
            }
            Files.delete(file);
            accepted.close();
            do {
                selector.select(key -> {});
            } while (client.read(buffer) >= 0);
            System.out.println("transferred " + text(buffer));
        }
    }

    static void datagrams() throws Exception {
        try (DatagramChannel first = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT);
                DatagramChannel second = DatagramChannel.open().bind(ANY_PORT)) {
            first.send(bytes("ping"), second.getLocalAddress());
            ByteBuffer buffer = ByteBuffer.allocate(16);
            second.connect(second.receive(buffer)).write(bytes("pong"));
            System.out.println(first.receive(buffer).equals(second.getLocalAddress()) + " " + text(buffer));
        }
    }

    static void unixDomain() throws Exception {
        Path folder = Files.createTempDirectory("selectors");
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("socket"));
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                SocketChannel client = SocketChannel.open(address);
                SocketChannel accepted = server.accept()) {
            client.write(bytes("local"));
            ByteBuffer buffer = ByteBuffer.allocate(16);
            accepted.read(buffer);
            System.out.println(text(buffer) + " " + server.getLocalAddress().equals(address));
            System.out.println("peer [" + accepted.getRemoteAddress() + "] "
                    + accepted.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(folder)));
        }
        Files.delete(address.getPath());
        Files.delete(folder);
    }

    static void asynchronous() throws Exception {
        try (AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
                AsynchronousSocketChannel client = AsynchronousSocketChannel.open()) {
            Future<AsynchronousSocketChannel> accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            ByteBuffer buffer = ByteBuffer.allocate(16);
            Future<Integer> read = client.read(buffer);
            accepted.get().write(bytes("later")).get();
            System.out.println(read.get() + " " + text(buffer));
            accepted.get().close();
            System.out.println("end " + client.read(buffer).get());
        }
    }
}
