import javax.xml.parsers.*;

/** A module of the JDK loads a provider from the program's service file, though the program calls no `ServiceLoader`. */
public class XmlProvider {
    public static class Factory extends SAXParserFactory {
        public SAXParser newSAXParser() { return null; }
        public void setFeature(String name, boolean value) {}
        public boolean getFeature(String name) { return name.equals("own"); }
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(SAXParserFactory.newInstance().getFeature("own"));
    }
}
