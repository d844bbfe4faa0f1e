package com.sun.org.apache.xalan.internal.xsltc.trax;

import javax.xml.transform.Source$Patch;
import javax.xml.transform.Templates$Patch;
import javax.xml.transform.sax.TemplatesHandler$Patch;
import jdk.internal.cortado.Support;

/** The JDK runs a stylesheet by compiling it to classes. This keeps that compiler out of executables. */
class TransformerFactoryImpl$Patch {
    private static final String STYLESHEETS = "the JDK's compiler of XSLT (put Apache Xalan among the inputs)";

    public Templates$Patch newTemplates(Source$Patch stylesheet) {
        throw Support.unsupported(STYLESHEETS);
    }

    public TemplatesHandler$Patch newTemplatesHandler() {
        throw Support.unsupported(STYLESHEETS);
    }
}
