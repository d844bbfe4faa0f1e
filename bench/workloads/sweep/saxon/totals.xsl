<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xsl:output indent="yes"/>
  <xsl:template match="/orders">
    <towns>
      <xsl:for-each-group select="order" group-by="@town">
        <xsl:sort select="current-grouping-key()"/>
        <town name="{upper-case(current-grouping-key())}" last="{format-date(max(current-group()/xs:date(@day)), '[D] [MNn]')}">
          <xsl:value-of select="format-number(sum(current-group()/item/(@count * @price)), '0.00'),
              replace(string-join(distinct-values(current-group()/item/@name), ' '), '(\w)(\w+)', '$2$1')"/>
        </town>
      </xsl:for-each-group>
    </towns>
  </xsl:template>
</xsl:stylesheet>
