import java.io.*;
import java.util.*;
import javax.xml.XMLConstants;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import javax.xml.transform.*;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.*;
import javax.xml.validation.*;
import javax.xml.xpath.*;
import org.w3c.dom.*;
import org.w3c.dom.bootstrap.DOMImplementationRegistry;
import org.w3c.dom.ls.DOMImplementationLS;
import org.xml.sax.*;
import org.xml.sax.helpers.DefaultHandler;

/** The JDK's parsers, XPath, serializers and validators, with their messages in two languages. */
public class XmlProcessing {
    static final String SHOP = "<!DOCTYPE shop [<!ENTITY e 'tea'>]><shop><item id='a' price='2.5'>&e;</item>"
            + "<item id='b' price='4'><![CDATA[<jam>]]>&#233;</item></shop>";
    static final String SCHEMA = "<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='code'><simpleType>"
            + "<restriction base='string'><pattern value='\\p{Lu}\\d+'/></restriction></simpleType></element></schema>";

    interface Step {
        Object run() throws Exception;
    }

    static void show(Step step) {
        String text;
        try {
            text = String.valueOf(step.run());
        } catch (Exception e) {
            text = e.toString();
        }
        System.out.println(text.replaceAll("[^ -~\n]", "?"));
    }

    static Document parse(String xml) throws Exception {
        DocumentBuilder builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        builder.setErrorHandler(new DefaultHandler());
        return builder.parse(new ByteArrayInputStream(xml.getBytes("ISO-8859-1")));
    }

    static String write(Node node, String method, String encoding) throws Exception {
        Transformer identity = TransformerFactory.newInstance().newTransformer();
        identity.setOutputProperty(OutputKeys.METHOD, method);
        identity.setOutputProperty(OutputKeys.ENCODING, encoding);
        identity.setOutputProperty(OutputKeys.INDENT, "yes");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        identity.transform(new DOMSource(node), new StreamResult(bytes));
        return bytes.toString(encoding);
    }

    static String copyEvents() throws Exception {
        StringWriter text = new StringWriter();
        XMLEventWriter writer = XMLOutputFactory.newInstance().createXMLEventWriter(text);
        writer.add(XMLInputFactory.newInstance().createXMLEventReader(new StringReader(SHOP)));
        writer.add(XMLEventFactory.newInstance().createComment("end"));
        writer.close();
        return text.toString();
    }

    static List<String> elements() throws Exception {
        List<String> names = new ArrayList<>();
        SAXParserFactory.newDefaultInstance().newSAXParser().parse(new InputSource(new StringReader(SHOP)), new DefaultHandler() {
            @Override
            public void startElement(String uri, String local, String name, Attributes attributes) {
                names.add(name + attributes.getValue("id"));
            }
        });
        return names;
    }

    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.US);
        Document shop = parse(SHOP);
        XPath xpath = XPathFactory.newInstance().newXPath();
        show(XmlProcessing::elements);
        show(XmlProcessing::copyEvents);
        show(() -> xpath.evaluate("concat(sum(//@price), translate(//item[last()], 'j', 'h'), count(//*[@id = 'a']))", shop));
        show(() -> write(shop, "xml", "US-ASCII") + write(shop, "html", "UTF-8") + write(shop, "text", "Shift_JIS"));
        show(() -> parse("<?xml version='1.0' encoding='KOI8-R'?><a>\u00c1</a>").getFirstChild().getTextContent().hashCode());
        show(() -> ((DOMImplementationLS) DOMImplementationRegistry.newInstance().getDOMImplementation("LS"))
                .createLSSerializer().writeToString(shop.getDocumentElement()));
        show(() -> DatatypeFactory.newInstance().newXMLGregorianCalendar("2024-02-29T23:00:00-05:00").normalize());

        Schema schema = SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI)
                .newSchema(new StreamSource(new StringReader(SCHEMA)));
        for (Locale locale : List.of(Locale.US, Locale.GERMANY)) {
            Locale.setDefault(locale);
            for (String code : List.of("A12", "a")) {
                show(() -> {
                    schema.newValidator().validate(new StreamSource(new StringReader("<code>" + code + "</code>")));
                    return "valid";
                });
            }
            show(() -> parse("<a><b></a>"));
            show(() -> xpath.compile("//["));
            show(() -> shop.appendChild(shop.createElement("second")));
        }
    }
}
