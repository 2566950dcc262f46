import { useState, type ReactNode } from "react"
import { ActionButton } from "./action-button"
import { Dialog, type DialogProps } from "./dialog"

interface Props extends Omit<DialogProps, "onClose" | "confirm"> {
  /** Of the button, and of the one that confirms. */
  label: string
}

/** A button that asks before it acts. */
export function ConfirmButton({ label, ...dialog }: Props): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <>
      <ActionButton onClick={() => setOpen(true)}>{label}</ActionButton>
      {open && <Dialog {...dialog} confirm={label} onClose={() => setOpen(false)} />}
    </>
  )
}
