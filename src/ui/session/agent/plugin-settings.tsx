import type { ReactNode } from 'react'
import type { AgentFile } from '../../../formats/agent-file'
import { Section } from './section'
import { type PluginSection, SECTIONS, standingOf } from './sections'
import { SettingFields } from './setting-field'

interface SectionsProps {
  readonly sections: readonly PluginSection[]
  readonly agent: AgentFile
}

/** The plugins' settings. The rare ones are under Advanced, whose heading names any that is not as usual. */
export function PluginSettings({ agent }: { readonly agent: AgentFile }): ReactNode {
  const advanced = SECTIONS.filter(({ isCommon }) => !isCommon)
  const unusual = advanced.flatMap((section) => {
    const standing = standingOf(section, agent)
    return standing ? `${section.title} ${standing}` : []
  })

  return (
    <>
      <Sections sections={SECTIONS.filter(({ isCommon }) => isCommon)} agent={agent} />
      <Section title="Advanced" remark={unusual.join(' · ')}>
        <div className="advanced">
          <Sections sections={advanced} agent={agent} />
        </div>
      </Section>
    </>
  )
}

function Sections({ sections, agent }: SectionsProps): ReactNode {
  return sections.map((section) => (
    <Section key={section.title} title={section.title} remark={standingOf(section, agent)}>
      <SettingFields settings={section.settings} agent={agent} />
    </Section>
  ))
}
