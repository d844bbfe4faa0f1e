package java.net;

import java.util.ArrayList;
import java.util.Arrays;
import jdk.internal.cortado.Hosts;
import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.SocketAddresses;
import jdk.internal.cortado.Sockets;

/** As on HotSpot, only interfaces that have an address are listed, and each list has the last that was found first. */
public final class NetworkInterface$Patch {
    // The items of each entry of Hosts.interfaces.
    private static final int NAME = 0;
    private static final int FLAGS = 1;
    private static final int ADDRESS = 2;
    private static final int MASK = 3;
    private static final int BROADCAST = 4;
    private static final int ITEMS = 5;

    private static final int IFF_UP = 1;
    private static final int IFF_BROADCAST = 2;
    private static final int IFF_LOOPBACK = 8;
    private static final int IFF_POINTOPOINT = 0x10;
    private static final int IFF_RUNNING = 0x40;
    private static final int IFF_MULTICAST = 0x1000;
    private static final int SIOCGIFMTU = 0x8921;
    private static final int SIOCGIFINDEX = 0x8933;

    private String name;
    private String displayName;
    private InetAddress[] addrs;
    private InterfaceAddress[] bindings;
    private NetworkInterface[] childs;
    private NetworkInterface parent;
    private boolean virtual;

    private static void init() {}

    public static NetworkInterface create(String name, int index, InetAddress[] addresses) {
        return new NetworkInterface(name, index, addresses);
    }

    private static NetworkInterface$Patch of(NetworkInterface device) {
        return (NetworkInterface$Patch) (Object) device;
    }

    private static Object[] entries() throws SocketException {
        Object[] entries = Hosts.interfaces();
        if (entries == null) {
            throw new SocketException("getifaddrs failed");
        }
        return entries;
    }

    private static NetworkInterface[] getAll() throws SocketException {
        Object[] entries = entries();
        NetworkInterface[] all = {};
        for (int at = 0; at < entries.length; at += ITEMS) {
            int family = SocketAddresses.family((byte[]) entries[at + ADDRESS]);
            if (family != Sockets.AF_INET && (family != Sockets.AF_INET6 || !Hosts.hasInet6())) {
                continue;
            }
            // The address of an alias, such as eth0:1, is also its parent's.
            String name = Platform.decode((byte[]) entries[at + NAME]);
            String parentName = name.indexOf(':') < 0 ? name : name.substring(0, name.indexOf(':'));
            all = including(all, parentName);
            NetworkInterface$Patch device = of(named(all, parentName));
            device.bind(entries, at);
            if (!name.equals(parentName)) {
                device.childs = including(device.childs, name);
                NetworkInterface$Patch alias = of(named(device.childs, name));
                alias.parent = named(all, parentName);
                alias.virtual = true;
                alias.bind(entries, at);
            }
        }
        return all.length == 0 ? null : all;
    }

    private static NetworkInterface named(NetworkInterface[] devices, String name) {
        for (int i = 0; devices != null && i < devices.length; i++) {
            if (devices[i].getName().equals(name)) {
                return devices[i];
            }
        }
        return null;
    }

    private static NetworkInterface[] including(NetworkInterface[] devices, String name) throws SocketException {
        if (named(devices, name) != null) {
            return devices;
        }
        NetworkInterface device = create(name, number(name, SIOCGIFINDEX), new InetAddress[0]);
        of(device).displayName = name;
        of(device).bindings = new InterfaceAddress[0];
        of(device).childs = new NetworkInterface[0];
        return prepend(device, devices);
    }

    private static <T> T[] prepend(T first, T[] rest) {
        T[] all = Arrays.copyOf(rest, rest.length + 1);
        System.arraycopy(rest, 0, all, 1, rest.length);
        all[0] = first;
        return all;
    }

    private void bind(Object[] entries, int at) throws SocketException {
        byte[] host = SocketAddresses.hostBytes((byte[]) entries[at + ADDRESS]);
        byte[] broadcast = (byte[]) entries[at + BROADCAST];
        boolean broadcasts = host.length == 4
                && broadcast.length > 0
                && (Sockets.intAt((byte[]) entries[at + FLAGS], 0) & IFF_BROADCAST) != 0;
        NetworkInterface self = (NetworkInterface) (Object) this;
        if (host.length == 4) {
            addrs = prepend(new Inet4Address(null, host), addrs);
        } else {
            // An address that names its interface takes its scope from one that the interface has already.
            addrs = prepend(new Inet6Address(null, host, self.getIndex()), addrs);
            try {
                addrs[0] = Inet6Address.getByAddress(null, host, self);
            } catch (UnknownHostException e) {
                throw new InternalError(e);
            }
        }
        bindings = prepend(
                InterfaceAddress$Patch.create(
                        addrs[0],
                        broadcasts ? new Inet4Address(null, SocketAddresses.hostBytes(broadcast)) : null,
                        SocketAddresses.hostBytes((byte[]) entries[at + MASK])),
                bindings);
    }

    private static ArrayList<NetworkInterface> listed() throws SocketException {
        NetworkInterface[] all = getAll();
        return all == null ? new ArrayList<>() : new ArrayList<>(Arrays.asList(all));
    }

    private static NetworkInterface getByName0(String name) throws SocketException {
        for (NetworkInterface device : listed()) {
            NetworkInterface found = device.getName().equals(name) ? device : named(of(device).childs, name);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static NetworkInterface getByIndex0(int index) throws SocketException {
        for (NetworkInterface device : listed()) {
            if (device.getIndex() == index) {
                return device;
            }
        }
        return null;
    }

    private static NetworkInterface getByInetAddress0(InetAddress address) throws SocketException {
        for (NetworkInterface device : listed()) {
            if (Arrays.asList(of(device).addrs).contains(address)) {
                return device;
            }
        }
        return null;
    }

    private static boolean boundInetAddress0(InetAddress address) throws SocketException {
        return getByInetAddress0(address) != null;
    }

    private static int number(String name, int request) throws SocketException {
        int socket = Sockets.checkOption(Sockets.open(Sockets.AF_INET, Sockets.SOCK_DGRAM));
        int result = Hosts.interfaceNumber(socket, Platform.encode(name), request);
        Posix.close(socket);
        return Sockets.checkOption(result);
    }

    private static boolean has(String name, int flags) throws SocketException {
        Object[] entries = entries();
        for (int at = 0; at < entries.length; at += ITEMS) {
            if (Platform.decode((byte[]) entries[at + NAME]).equals(name)) {
                return (Sockets.intAt((byte[]) entries[at + FLAGS], 0) & flags) == flags;
            }
        }
        throw new SocketException("No such device");
    }

    private static boolean isUp0(String name, int index) throws SocketException {
        return has(name, IFF_UP | IFF_RUNNING);
    }

    private static boolean isLoopback0(String name, int index) throws SocketException {
        return has(name, IFF_LOOPBACK);
    }

    private static boolean supportsMulticast0(String name, int index) throws SocketException {
        return has(name, IFF_MULTICAST);
    }

    private static boolean isP2P0(String name, int index) throws SocketException {
        return has(name, IFF_POINTOPOINT);
    }

    private static int getMTU0(String name, int index) throws SocketException {
        return number(name, SIOCGIFMTU);
    }

    /** A {@code sockaddr_ll} has the interface's index at offset 4, and its address at 12. */
    private static byte[] getMacAddr0(byte[] host, String name, int index) throws SocketException {
        Object[] entries = entries();
        for (int at = 0; at < entries.length; at += ITEMS) {
            byte[] link = (byte[]) entries[at + ADDRESS];
            if (SocketAddresses.family(link) == Sockets.AF_PACKET && Sockets.intAt(link, 4) == index) {
                byte[] address = Arrays.copyOfRange(link, 12, 18);
                return Arrays.equals(address, new byte[6]) ? null : address;
            }
        }
        return null;
    }
}
