package harness;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.StepRequest;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** `StepThrough CLASS_PATH MAIN` steps through a program line by line and prints the variables at each stop. */
public final class StepThrough {
    private static final String LOOPBACK = "127.0.0.1";

    public static void main(String[] args) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.name().equals("com.sun.jdi.SocketListen")).findFirst().orElseThrow();
        Map<String, Connector.Argument> options = connector.defaultArguments();
        options.get("localAddress").setValue(LOOPBACK);
        options.get("port").setValue("0");
        options.get("timeout").setValue("60000");
        String address = connector.startListening(options);
        String port = address.substring(address.lastIndexOf(':') + 1);
        String agent = "-agentlib:jdwp=transport=dt_socket,address=" + LOOPBACK + ":" + port;
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process debuggee = new ProcessBuilder(java, agent, "-Xint", "-cp", args[0], args[1])
            .redirectOutput(ProcessBuilder.Redirect.DISCARD).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try {
            follow(connector.accept(options), args[1]);
        } finally {
            debuggee.destroy();
        }
    }

    private static void follow(VirtualMachine vm, String mainClass) throws Exception {
        ClassPrepareRequest prepared = vm.eventRequestManager().createClassPrepareRequest();
        prepared.addClassFilter(mainClass);
        prepared.enable();
        String previous = "";
        while (true) {
            EventSet events = vm.eventQueue().remove();
            for (Event event : events) {
                if (event instanceof VMDisconnectEvent) return;
                if (event instanceof ClassPrepareEvent start) {
                    StepRequest step = vm.eventRequestManager()
                        .createStepRequest(start.thread(), StepRequest.STEP_LINE, StepRequest.STEP_INTO);
                    step.addClassFilter(mainClass);
                    step.enable();
                } else if (event instanceof LocatableEvent stop) {
                    // How many stops one line makes, with nothing changed between them, is not ours to promise.
                    String state = describe(stop.thread().frame(0));
                    if (!state.equals(previous)) System.out.println(state);
                    previous = state;
                }
            }
            events.resume();
        }
    }

    private static String describe(StackFrame frame) throws Exception {
        Map<String, String> variables = new TreeMap<>();
        for (LocalVariable variable : frame.visibleVariables()) {
            variables.put(variable.name() + ":" + variable.signature(), describe(frame.getValue(variable)));
        }
        String receiver = frame.thisObject() == null ? "" : " this";
        return frame.location().method().name() + ":" + frame.location().lineNumber() + receiver + " " + variables;
    }

    private static String describe(Value value) {
        if (value instanceof ArrayReference array) {
            return array.getValues().stream().map(StepThrough::describe).toList().toString();
        }
        boolean opaque = value instanceof ObjectReference && !(value instanceof StringReference);
        return opaque ? value.type().name() : String.valueOf(value);
    }
}
