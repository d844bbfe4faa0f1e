import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import jdk.net.ExtendedSocketOptions;

/** The sockets of java.net, on the loopback interface. Every name that it looks up is in /etc/hosts. */
public class Sockets {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    public static void main(String[] args) throws Exception {
        names();
        streams();
        options();
        failures();
        datagrams();
    }

    static void show(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    static void names() throws Exception {
        show("loopback", () -> LOOPBACK);
        show("localhost", () -> Arrays.toString(InetAddress.getAllByName("localhost")));
        show("reverse", () -> InetAddress.getByName("127.0.0.1").getHostName());
        show("literal", () -> InetAddress.getByName("::ffff:127.0.0.1") + " " + InetAddress.getByName("[::1]"));
        NetworkInterface device = NetworkInterface.getByInetAddress(LOOPBACK);
        show("interface", () -> device + " " + device.isLoopback() + " " + device.isUp() + " " + device.getMTU());
        show("bindings", device::getInterfaceAddresses);
        show("by index", () -> device.equals(NetworkInterface.getByIndex(device.getIndex())));
        show("by name", () -> NetworkInterface.getByName(device.getName()) + " " + NetworkInterface.getByName("none"));
    }

    static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 10, LOOPBACK);
    }

    static void streams() throws Exception {
        byte[] sent = new byte[300_000];
        new java.util.Random(1).nextBytes(sent);
        try (ServerSocket server = listen(); Socket client = new Socket("localhost", server.getLocalPort())) {
            FutureTask<Boolean> echo = new FutureTask<>(() -> {
                try (Socket accepted = server.accept()) {
                    accepted.getOutputStream().write(accepted.getInputStream().readAllBytes());
                    return accepted.getRemoteSocketAddress().equals(client.getLocalSocketAddress());
                }
            });
            new Thread(echo).start();
            client.getOutputStream().write(sent);
            client.shutdownOutput();
            show("echo", () -> Arrays.equals(sent, client.getInputStream().readAllBytes()) + " " + echo.get());
        }
    }

    static void options() throws Exception {
        try (ServerSocket server = listen(); Socket client = new Socket(LOOPBACK, server.getLocalPort())) {
            show("defaults", () -> server.getReuseAddress() + " " + client.getTcpNoDelay() + " " + client.getSoLinger());
            client.setTcpNoDelay(true);
            client.setSoLinger(true, 7);
            client.setSendBufferSize(20_000);
            client.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
            client.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 99);
            show("set", () -> client.getTcpNoDelay() + " " + client.getSoLinger() + " " + client.getSendBufferSize());
            show("keep-alive", () -> client.getKeepAlive() + " " + client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE));
            show("refused value", () -> client.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 100_000));
        }
    }

    static void failures() throws Exception {
        try (ServerSocket server = listen(); Socket bound = new Socket()) {
            show("in use", () -> new ServerSocket(server.getLocalPort(), 1, LOOPBACK));
            // It holds the port, and does not listen.
            bound.bind(new InetSocketAddress(LOOPBACK, 0));
            show("refused", () -> new Socket(LOOPBACK, bound.getLocalPort()));
            server.setSoTimeout(1);
            show("no client", server::accept);
            server.setSoTimeout(0);

            Socket client = new Socket();
            client.connect(server.getLocalSocketAddress(), 60_000);
            Socket accepted = server.accept();
            client.setSoTimeout(1);
            show("no data", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            accepted.setSoLinger(true, 0);
            accepted.close();
            show("reset", () -> client.getInputStream().read());
            client.close();

            FutureTask<Socket> blocked = new FutureTask<>(server::accept);
            new Thread(blocked).start();
            Thread.sleep(20);
            server.close();
            show("closed meanwhile", () -> {
                try {
                    return blocked.get();
                } catch (java.util.concurrent.ExecutionException e) {
                    return e.getCause().getClass();
                }
            });
        }
    }

    static void datagrams() throws Exception {
        try (DatagramSocket first = new DatagramSocket(0, LOOPBACK);
                DatagramSocket second = new DatagramSocket(0, LOOPBACK)) {
            first.send(new DatagramPacket("a datagram".getBytes(), 10, second.getLocalSocketAddress()));
            DatagramPacket packet = new DatagramPacket(new byte[6], 6);
            second.receive(packet);
            show("cut short", () -> new String(packet.getData()) + " " + (packet.getPort() == first.getLocalPort()));
            second.send(new DatagramPacket(new byte[0], 0, packet.getSocketAddress()));
            first.receive(packet);
            show("empty", packet::getLength);
            first.connect(second.getLocalSocketAddress());
            second.connect(first.getLocalSocketAddress());
            second.send(new DatagramPacket(new byte[3], 3));
            first.receive(packet);
            show("connected", packet::getLength);
            second.disconnect();
            second.setSoTimeout(1);
            show("none", () -> {
                second.receive(packet);
                return second.isConnected();
            });
        }
    }
}
