import { useTranslation } from "react-i18next";
import type { SavedData } from "@/backend";
import { Notice } from "@/components/Notice";
import { visible } from "@/text/visible";

/** The files that plugins have saved, and whether they stay or are deleted. */
export function SavedDataList({ data }: { data: SavedData[] }) {
  const { t } = useTranslation();
  return data.map(({ plugin, folder, files, file_count, is_deleted }) => (
    <Notice
      key={folder}
      tone={is_deleted ? "caution" : "neutral"}
      message={t(is_deleted ? "savedData.deleted" : "savedData.left", { count: file_count, name: plugin })}
      hint={t("savedData.files", {
        folder: visible(folder),
        files: [...files.map(visible), ...(file_count > files.length ? ["…"] : [])].join(", "),
      })}
    />
  ));
}
